// Kokkos' default execution space, for code that does not include Kokkos.
#pragma once

#include <rowfold/detail/backend/device.hpp>

#include <string>

namespace rowfold::bench {

/// Initialises Kokkos from its environment variables, and finalises it.
class KokkosScope {
 public:
  KokkosScope();
  KokkosScope(const KokkosScope&) = delete;
  KokkosScope& operator=(const KokkosScope&) = delete;
  ~KokkosScope();
};

void fence();

/// Keeps rowfold's vector code to AVX2. Throws UsageError on a GPU, or a CPU without it.
void hold_to_avx2();

struct Machine {
  std::string device;
  std::string backend;
  std::string kokkos_version;
  std::string compiler;
  bool is_gpu = false;
  int threads = 1;  ///< 1 on a GPU.
  bool threads_bound = false;
  double bandwidth_gbps = 0;
  detail::Device selector_device;

  /// A product mostly reads. A CPU's copy would understate that rate, and a GPU's does not.
  const char* bandwidth_kind() const { return is_gpu ? "copy" : "read"; }
};

Machine measure_machine();

/// `4.6.1` for 40601.
std::string dotted_version(int number);

}  // namespace rowfold::bench
