// A few lines that say what rowfold gains on a matrix, and how to get it.
#pragma once

#include "device/machine.hpp"
#include "runner/results.hpp"

#include <string>
#include <vector>

namespace rowfold::bench {

inline constexpr const char* overview_legend =
    "The peer is the fastest call of another library; kk is Kokkos Kernels. Speed-up is over it.\n"
    "Half of a time's samples lie within its ±. Memory is what a level keeps, as a share of the\n"
    "matrix. Refresh is what it takes after the values change, and break-even is the number of\n"
    "calls that repay its set-up. --full shows every kernel and peer.\n";

/// Empty if a vendor's library is among the peers, and the back end is parallel.
std::string weak_peer_note(const Machine& machine, const std::vector<Library>& libraries);

/// The fastest peer, rowfold at each level, and the level to use.
std::string overview(const Case& one);

}  // namespace rowfold::bench
