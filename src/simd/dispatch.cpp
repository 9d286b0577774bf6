// Asks what this processor has, and hands out the routines that it can run.
#include "tables.hpp"

#include <rowfold/detail/backend/device.hpp>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

#if defined(ROWFOLD_X86) && !defined(__HIP_DEVICE_COMPILE__)
#define ROWFOLD_ASK_PROCESSOR
#include <cpuid.h>
#endif

namespace rowfold::detail {
namespace {

using simd::Level;

Level highest() {
#ifdef ROWFOLD_ASK_PROCESSOR
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return Level::portable;
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("bmi2");
  return avx512 ? Level::avx512_gather : Level::avx2;
#else
  return Level::portable;
#endif
}

/// Gathers are slow on AMD's processors, and on Intel's that have the microcode against Downfall.
/// Those that brought half-precision arithmetic came after it.
bool has_fast_gathers() {
#ifdef ROWFOLD_ASK_PROCESSOR
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  constexpr unsigned avx512_fp16 = 1U << 23;
  return __builtin_cpu_is("intel") && __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 &&
         (edx & avx512_fp16) != 0;
#else
  return false;
#endif
}

Level& current() {
  static Level chosen =
      highest() == Level::avx512_gather && !has_fast_gathers() ? Level::avx512 : highest();
  return chosen;
}

std::size_t l2_cache_bytes() {
#ifdef _SC_LEVEL2_CACHE_SIZE
  if (const auto bytes = sysconf(_SC_LEVEL2_CACHE_SIZE); bytes > 0) return bytes;
#endif
  return std::size_t{1} << 20;
}

}  // namespace

Level simd::level() {
  return current();
}

bool simd::use(Level wanted) {
  if (wanted > highest()) return false;
  current() = wanted;
  return true;
}

const simd::Table* simd::table() {
#ifdef ROWFOLD_X86
  if (current() == Level::avx512_gather) return &avx512_gather_table();
  if (current() == Level::avx512) return &avx512_table();
  if (current() == Level::avx2) return &avx2_table();
#endif
  return nullptr;
}

Device describe_cpu(int threads, int lanes) {
  static const std::size_t cache_bytes = l2_cache_bytes();
  const int bits = current() >= Level::avx512 ? 512 : current() == Level::avx2 ? 256 : 0;
  return {DeviceKind::cpu, lanes, threads, cache_bytes, bits, 0, current() == Level::avx512_gather};
}

}  // namespace rowfold::detail
