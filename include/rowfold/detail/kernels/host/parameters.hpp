// The general kernel for CPUs.
#pragma once

#include <rowfold/detail/backend/simd.hpp>
#include <rowfold/detail/kernels/tiles/parameters.hpp>
#include <rowfold/detail/kernels/traits.hpp>

namespace rowfold::detail {

/// What a plan notes of a pattern's dense parts: groups of equal rows, or their dense runs too.
enum class Dense { nothing, groups, runs };

struct RowBlocks {
  static constexpr KernelTraits traits{
      "row-blocks", KernelTraits::deterministic | KernelTraits::scatters | KernelTraits::wide |
                        KernelTraits::fuses | KernelTraits::tallies | KernelTraits::follows |
                        KernelTraits::for_cpus};

  /// Sum rows by segments of a vector register, not one by one. Only that needs the layout.
  bool segmented = false;
  TileLayout layout;
  /// The bytes for each row of x in a copy that interleaves its vectors, or zero for no copy.
  int copied_bytes = 0;
  /// Not together with segments.
  Dense dense = Dense::nothing;
  /// Scatter in this many shares, each with a y of its own whose elements take `private_bytes`.
  /// Zero for atomics.
  int private_shares = 0;
  int private_bytes = 0;
  /// Without segments or dense parts.
  simd::Loop loop = simd::Loop::plain;
};

}  // namespace rowfold::detail
