// The kernel for a BsrMatrix. Users know it by the name of the kernel that it grew from.
#pragma once

#include <rowfold/detail/kernels/traits.hpp>

#include <cstdint>

namespace rowfold::detail {

struct Blocks {
  static constexpr KernelTraits traits{
      "team-per-row", KernelTraits::deterministic | KernelTraits::scatters | KernelTraits::wide |
                          KernelTraits::follows | KernelTraits::for_gpus | KernelTraits::for_cpus};

  /// Lanes that share a row.
  int lanes = 1;
  /// Give each row of blocks a whole warp instead, on a GPU.
  bool by_warps = false;
  /// On a GPU, a row of more blocks is cut into pieces that add to y with atomics.
  std::int64_t long_row = INT64_MAX;
};

}  // namespace rowfold::detail
