// The kernels that give each warp an equal share of the entries.
#pragma once

#include <rowfold/detail/kernels/traits.hpp>

#include <cstdint>

namespace rowfold::detail {

struct NnzAtomic {
  static constexpr KernelTraits traits{"nnz-atomic", KernelTraits::wide | KernelTraits::for_gpus};
};

struct MergePath {
  static constexpr KernelTraits traits{"merge-path", KernelTraits::scatters | KernelTraits::wide |
                                                         KernelTraits::follows |
                                                         KernelTraits::for_gpus};

  /// Rows plus entries in a warp's share.
  std::int64_t span = 1;
};

/// How a plan's TileData divides A.
struct TileLayout {
  /// Rows plus entries in a span.
  std::int64_t span = 1;
  /// A longer row may be cut between spans.
  std::int64_t long_row = 0;
  /// A row counts as 2^-row_shift entries in a span.
  int row_shift = 0;
  /// Keep 16-bit columns.
  bool narrow = false;
};

struct Tiles {
  static constexpr KernelTraits traits{"tiles", KernelTraits::deterministic | KernelTraits::wide |
                                                    KernelTraits::fuses | KernelTraits::tallies |
                                                    KernelTraits::for_gpus};

  TileLayout layout;
  /// Run neighbouring spans on one processor.
  bool banded = false;
  /// Vectors that share a pass over A. Fewer keep more of x in the cache.
  int vectors_per_pass = 8;
  /// Give each vector warps of its own.
  bool warp_per_vector = false;
  /// Ask for the next tile's values early. Only the short tiles of wide scalars gain by that.
  bool reads_ahead = false;
};

struct CheckedTiles {
  static constexpr KernelTraits traits{
      "checked-tiles", Tiles::traits.flags | KernelTraits::scatters | KernelTraits::follows};

  /// With neither 16-bit columns nor a warp for each vector.
  Tiles tiles;
  /// It will only add into y, so it need not join the rows that it cuts.
  bool scatters = false;
};

}  // namespace rowfold::detail
