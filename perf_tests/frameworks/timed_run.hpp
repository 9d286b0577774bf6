// Times a run of solves on all ranks, and checks each without the solver's help.
#pragma once

#include "systems.hpp"

#include <functional>

namespace rowfold::frameworks {

/// This rank's rows: an equal share of whole nodes.
struct Share {
  explicit Share(const System& system);
  int first, count;
};

/// Prints "label seconds" on the first rank.
void time_part(const char* label, const std::function<void()>& part);

/// Prints the sum over all ranks.
void print_total(const char* label, double own);

/// Finds x from zero, given this rank's part of b, as the part "solve". Returns the iterations.
using Solve = std::function<int(const double* b, double* x)>;

/// Each solve has a right-hand side of its own, and prints its iterations and true residual.
void time_solves(const System& system, int solves, const Solve& solve);

}  // namespace rowfold::frameworks
