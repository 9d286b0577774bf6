// What CUDA and HIP offer beyond Kokkos. Every function here also has a portable version.
#pragma once

#include <rowfold/detail/backend/device.hpp>
#include <rowfold/detail/core/errors.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define ROWFOLD_DETAIL_DEVICE_PASS
#define ROWFOLD_UNROLL _Pragma("unroll")
#define ROWFOLD_UNROLL_BY_1 _Pragma("unroll 1")
#define ROWFOLD_UNROLL_BY_4 _Pragma("unroll 4")
#else
#define ROWFOLD_UNROLL
#define ROWFOLD_UNROLL_BY_1
#define ROWFOLD_UNROLL_BY_4
#endif

// Host threads play the GPU kernels' warps and teams. Tests vary the sizes of both, and a build
// that does so gets every variant of those kernels on the host.
#ifdef ROWFOLD_DETAIL_EMULATED_LANES
#define ROWFOLD_DETAIL_EMULATES_GPU true
#else
#define ROWFOLD_DETAIL_EMULATES_GPU false
#define ROWFOLD_DETAIL_EMULATED_LANES 32
#endif
#ifndef ROWFOLD_DETAIL_HOST_TEAM_SIZE
#define ROWFOLD_DETAIL_HOST_TEAM_SIZE 1
#endif

namespace rowfold::detail {

/// The host kernels keep their workspace on the caller's stack, so a launch must not return early.
template <class Exec>
inline constexpr bool finishes_on_the_host =
    Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible;
#ifdef KOKKOS_ENABLE_HPX
template <>
inline constexpr bool finishes_on_the_host<Kokkos::Experimental::HPX> = false;
#endif

template <class Exec>
struct Backend {
  static_assert(finishes_on_the_host<Exec>,
                "rowfold runs on Kokkos' Serial, OpenMP, Threads, Cuda and HIP back ends");
  static constexpr bool gpu = false;
  static constexpr int lanes = ROWFOLD_DETAIL_EMULATED_LANES;
  static int processors(const Exec& exec) { return exec.concurrency(); }
  static Device describe(const Exec& exec) { return describe_cpu(processors(exec), lanes); }
};

#ifdef KOKKOS_ENABLE_CUDA
template <>
struct Backend<Kokkos::Cuda> {
  static constexpr bool gpu = true;
  static constexpr int lanes = 32;
  static int processors(const Kokkos::Cuda& exec) {
    return exec.cuda_device_prop().multiProcessorCount;
  }
  static Device describe(const Kokkos::Cuda& exec) {
    const auto& card = exec.cuda_device_prop();
    const auto cache_bytes = static_cast<std::size_t>(card.l2CacheSize);
    const int capability = 10 * card.major + card.minor;
    return {DeviceKind::nvidia, lanes, processors(exec), cache_bytes, 0, capability};
  }
};
#endif

#ifdef KOKKOS_ENABLE_HIP
template <>
struct Backend<Kokkos::HIP> {
  static constexpr bool gpu = true;
  /// 64 on the gfx9 cards, and 32 from gfx10 on. Kokkos knows which it was built for.
  static constexpr int lanes = Kokkos::Impl::HIPTraits::WarpSize;
  static int processors(const Kokkos::HIP& exec) {
    return exec.hip_device_prop().multiProcessorCount;
  }
  static Device describe(const Kokkos::HIP& exec) {
    const auto& card = exec.hip_device_prop();
    // The kernels' sums would be wrong on a card of the other kind.
    if (card.warpSize != lanes) {
      fail_misuse("this card's wavefronts are not as wide as rowfold's kernels were compiled for");
    }
    return {DeviceKind::amd, lanes, processors(exec), static_cast<std::size_t>(card.l2CacheSize)};
  }
};
#endif

/// Whether the code that only pays on a GPU is compiled for this execution space.
template <class Exec>
inline constexpr bool has_warps = Backend<Exec>::gpu || ROWFOLD_DETAIL_EMULATES_GPU;

template <class Exec>
Device describe(const Exec& exec) {
  return Backend<Exec>::describe(exec);
}

/// Rations registers so that `Resident` threads, in blocks of `Block`, fit on a processor. Kokkos
/// refuses to launch where they cannot, so only cards known to have the room are asked. HIP would
/// read the second bound as wavefronts per SIMD unit, so it gets none.
#if defined(KOKKOS_ARCH_AMPERE80) || defined(KOKKOS_ARCH_HOPPER90) || \
    defined(KOKKOS_ARCH_BLACKWELL100) || defined(KOKKOS_ARCH_BLACKWELL103)
template <int Block, int Resident>
using Residency = Kokkos::LaunchBounds<Block, Resident / Block>;
#else
template <int Block, int Resident>
using Residency = Kokkos::LaunchBounds<Block>;
#endif

namespace gpu {

/// A T in scratch for each of a block's `Warps` warps. A RangePolicy has no scratch of its own.
template <class T, int Lanes, int Warps>
KOKKOS_FORCEINLINE_FUNCTION T* warp_scratch() {
#ifdef ROWFOLD_DETAIL_DEVICE_PASS
  __shared__ __align__(16) char pool[Warps * sizeof(T)];
  return reinterpret_cast<T*>(pool) + (threadIdx.y * blockDim.x + threadIdx.x) / Lanes;
#else
  return nullptr;
#endif
}

enum class From { lane, lanes_before };

/// The value that another lane of this warp passes in. Every lane must call.
template <From from, class T>
KOKKOS_FORCEINLINE_FUNCTION T shuffle(T value, [[maybe_unused]] int which) {
#ifdef ROWFOLD_DETAIL_DEVICE_PASS
  int words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof(T));
  ROWFOLD_UNROLL
  for (int& word : words) {
#ifdef __CUDA_ARCH__
    word = from == From::lane ? __shfl_sync(~0U, word, which) : __shfl_up_sync(~0U, word, which);
#else
    word = from == From::lane ? __shfl(word, which) : __shfl_up(word, which);
#endif
  }
  memcpy(&value, words, sizeof(T));
#endif
  return value;
}

KOKKOS_FORCEINLINE_FUNCTION std::uint64_t ballot(bool vote) {
#if defined(__CUDA_ARCH__)
  return __ballot_sync(~0U, vote);
#elif defined(__HIP_DEVICE_COMPILE__)
  return __ballot(vote);
#else
  return vote ? 1 : 0;
#endif
}

/// The sum over a warp's lanes. Every lane must call.
template <int Lanes>
KOKKOS_FORCEINLINE_FUNCTION int sum(int number, [[maybe_unused]] int lane) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  return __reduce_add_sync(~0U, number);
#else
  for (int distance = 1; distance < Lanes; distance *= 2)
    number += shuffle<From::lane>(number, lane ^ distance);
  return number;
#endif
}

/// Makes what each lane wrote visible to the others of its warp.
KOKKOS_FORCEINLINE_FUNCTION void sync_warp() {
#if defined(__CUDA_ARCH__)
  __syncwarp();
#elif defined(__HIP_DEVICE_COMPILE__)
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#endif
}

}  // namespace gpu

template <class Word>
KOKKOS_FORCEINLINE_FUNCTION int count_bits(Word word) {
#ifdef ROWFOLD_DETAIL_DEVICE_PASS
  return sizeof(Word) <= 4 ? __popc(static_cast<unsigned>(word)) : __popcll(word);
#else
  return __builtin_popcountll(word);
#endif
}

/// The position of the lowest set bit. `word` must not be zero.
template <class Word>
KOKKOS_FORCEINLINE_FUNCTION int lowest_bit(Word word) {
#ifdef ROWFOLD_DETAIL_DEVICE_PASS
  return sizeof(Word) <= 4 ? __ffs(static_cast<int>(word)) - 1
                           : __ffsll(static_cast<long long>(word)) - 1;
#else
  return __builtin_ctzll(word);
#endif
}

/// The position of the highest set bit. `word` must not be zero.
template <class Word>
KOKKOS_FORCEINLINE_FUNCTION int highest_bit(Word word) {
#ifdef ROWFOLD_DETAIL_DEVICE_PASS
  return sizeof(Word) <= 4 ? 31 - __clz(static_cast<int>(word)) : 63 - __clzll(word);
#else
  return 63 - __builtin_clzll(word);
#endif
}

}  // namespace rowfold::detail
