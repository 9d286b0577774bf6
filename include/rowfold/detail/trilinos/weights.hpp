// The weights of a Jacobi or Chebyshev smoother's steps.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

namespace rowfold::detail {

/// A step adds w = weight * D^-1 * (b - A * x) + momentum * w to x.
struct StepWeights {
  double weight, momentum;
};

inline std::vector<StepWeights> jacobi_weights(int sweeps, double omega) {
  return {static_cast<std::size_t>(sweeps), StepWeights{omega, 0}};
}

/// Ifpack2 then takes A for its diagonal, and its Chebyshev polynomial only divides by that.
inline bool is_nearly_one(double lambda_max) {
  return std::abs(lambda_max - 1) < 1e-6;
}

/// The polynomial of that degree which is least on the eigenvalues from `low` to `high`.
inline std::vector<StepWeights> chebyshev_weights(int degree, double low, double high) {
  const double centre = (high + low) / 2, radius = (high - low) / 2;
  std::vector<StepWeights> steps{{1 / centre, 0}};
  for (double rho = radius / centre; static_cast<int>(steps.size()) < degree;) {
    const double weight = 2 / (2 * centre - radius * rho), next = weight * radius / 2;
    steps.push_back({weight, next * rho});
    rho = next;
  }
  return steps;
}

}  // namespace rowfold::detail
