// The kernels that give each row to some lanes, and keep no plan data.
#pragma once

#include <rowfold/detail/kernels/traits.hpp>

#include <cstdint>

namespace rowfold::detail {

struct RowPerThread {
  static constexpr KernelTraits traits{
      "row-per-thread", KernelTraits::deterministic | KernelTraits::scatters | KernelTraits::wide |
                            KernelTraits::fuses | KernelTraits::follows | KernelTraits::for_gpus};
};

struct TeamPerRow {
  static constexpr KernelTraits traits{
      "team-per-row", KernelTraits::deterministic | KernelTraits::wide | KernelTraits::follows |
                          KernelTraits::for_gpus};

  /// Lanes that share a row; zero for a whole team.
  int lanes = 1;
};

struct LanePerVector {
  static constexpr KernelTraits traits{
      "lane-per-vector", KernelTraits::deterministic | KernelTraits::scatters | KernelTraits::wide |
                             KernelTraits::fuses | KernelTraits::follows | KernelTraits::for_gpus};

  /// Groups of lanes that share a row's entries, as far as a warp has room. A power of two.
  int entry_lanes = 1;
  /// A longer row is left until the whole warp is free to take it.
  int short_row = 32;
  /// A longer row is cut into pieces of this length, which add to y with atomics.
  std::int64_t long_row = INT64_MAX;
  /// Room in each row of an interleaved copy of x; zero for no copy.
  int copied_bytes = 0;
  /// Of vectors that are neither interleaved nor copied. At most a warp's lanes.
  int vectors_per_pass = 32;
  /// Give a lane 32 bytes of a row of x, and not 16.
  bool two_bundles = false;
};

}  // namespace rowfold::detail
