// Every kernel, as its parameters. Plain data, which the selector fills in.
#pragma once

#include <rowfold/detail/kernels/blocks/parameters.hpp>
#include <rowfold/detail/kernels/compressed/parameters.hpp>
#include <rowfold/detail/kernels/host/parameters.hpp>
#include <rowfold/detail/kernels/panels/parameters.hpp>
#include <rowfold/detail/kernels/rows/parameters.hpp>
#include <rowfold/detail/kernels/sliced/parameters.hpp>
#include <rowfold/detail/kernels/tiles/parameters.hpp>

#include <variant>
#include <vector>

namespace rowfold::detail {

using AnyKernel =
    std::variant<RowPerThread, TeamPerRow, NnzAtomic, MergePath, Tiles, CheckedTiles, Slices,
                 RowBlocks, Ell, Sell, Panels, LanePerVector, Blocks, CodedValues, CodedSlices,
                 RowClasses, MirroredDiagonals, MirroredBlocks, HostMirroredBlocks>;

const KernelTraits& traits_of(const AnyKernel& kernel);

/// Whether the plan data built for one serves the other.
bool share_data(const AnyKernel& one, const AnyKernel& other);

/// The kernels for any CrsMatrix, with blank parameters. Options name one of these.
const std::vector<AnyKernel>& named_kernels();

}  // namespace rowfold::detail
