// Gives each kernel its parameters. Any kernel can be named on any device, so each has some for
// both.
#pragma once

#include "rules.hpp"

#include <cstdint>

namespace rowfold::detail {

/// The same kernel, with the parameters for this request.
AnyKernel shaped(AnyKernel kernel, const Request& request);

template <class Parameters>
Parameters shaped(const Request& request) {
  return std::get<Parameters>(shaped(Parameters{}, request));
}

/// Rows plus entries in the share of a warp that must search for it.
std::int64_t gpu_share(const Problem& problem);

Tiles gpu_tiles(const Request& request);
LanePerVector gpu_lanes(const Request& request);

TileLayout cpu_layout(const Problem& problem, bool segmented);
/// Whether row-blocks should sum by segments of a vector register.
bool wants_segments(const Request& request);

}  // namespace rowfold::detail
