// What a caller may ask of a multigrid cycle.
#pragma once

#include <cstdint>
#include <vector>

namespace rowfold {

enum class Smoothing { chebyshev, jacobi };

/// The eigenvalues of D^-1 * A that a smoother is to damp. None may lie above `high`.
struct EigenvalueBounds {
  double low, high;
};

struct MultigridOptions {
  /// Lets a cycle over `double` round its matrices and its own vectors to `float`.
  bool single_precision = false;
  Smoothing smoothing = Smoothing::chebyshev;
  /// The smoother's steps before the coarse correction, and again after it.
  int degree = 2;
  /// For each level but the coarsest. If there are none, they are estimated.
  std::vector<EigenvalueBounds> bounds = {};
  /// Set-up that so many cycles would not repay is left out.
  std::int64_t expected_cycles = 1000;
  /// Asks for the same bits from every run on the same machine.
  bool deterministic = false;
};

/// The most rows that the coarsest level may have.
inline constexpr std::int64_t max_coarsest_rows = 2048;

}  // namespace rowfold
