// Every kernel.
#pragma once

#include <rowfold/detail/kernels/blocks/block_rows.hpp>
#include <rowfold/detail/kernels/blocks/packed_blocks.hpp>
#include <rowfold/detail/kernels/blocks/team_per_group.hpp>
#include <rowfold/detail/kernels/compressed/coded_slices.hpp>
#include <rowfold/detail/kernels/compressed/coded_values.hpp>
#include <rowfold/detail/kernels/compressed/host_mirrored_blocks.hpp>
#include <rowfold/detail/kernels/compressed/mirrored_blocks.hpp>
#include <rowfold/detail/kernels/compressed/mirrored_diagonals.hpp>
#include <rowfold/detail/kernels/compressed/row_classes.hpp>
#include <rowfold/detail/kernels/host/row_blocks.hpp>
#include <rowfold/detail/kernels/panels/panels.hpp>
#include <rowfold/detail/kernels/reordered/reordered.hpp>
#include <rowfold/detail/kernels/rows/lane_per_vector.hpp>
#include <rowfold/detail/kernels/rows/row_per_thread.hpp>
#include <rowfold/detail/kernels/rows/team_per_row.hpp>
#include <rowfold/detail/kernels/sliced/sell.hpp>
#include <rowfold/detail/kernels/sliced/slices.hpp>
#include <rowfold/detail/kernels/tiles/checked_tiles.hpp>
#include <rowfold/detail/kernels/tiles/merge_path.hpp>
#include <rowfold/detail/kernels/tiles/nnz_atomic.hpp>
#include <rowfold/detail/kernels/tiles/tiles.hpp>

#include <variant>

namespace rowfold::detail {

/// kernels() lists them in this order, on which programs rely, so a new one goes last.
using AnyKernel =
    std::variant<RowPerThread, TeamPerRow, NnzAtomic, MergePath, Tiles, Slices, PlainRows, Ell,
                 Sell, Panels, LanePerVector, ScannedRows, SegmentedRows, GroupedRows, DenseRows,
                 InterleavedRows, PrivateSums, BlockRows, CodedValues, CodedSlices, RowClasses,
                 MirroredDiagonals, MirroredBlocks, HostMirroredBlocks, CheckedTiles, PackedBlocks,
                 Reordered<Sell>, Reordered<PackedBlocks>, TeamPerGroup>;

const KernelTraits& traits_of(const AnyKernel& kernel);
bool copies_columns(const AnyKernel& kernel);

}  // namespace rowfold::detail
