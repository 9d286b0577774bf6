// A Jacobi or Chebyshev smoother, as a run of steps.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace rowfold::detail {

/// A step adds w = weight * D^-1 * (b - A * x) + momentum * w to x.
struct StepWeights {
  double weight, momentum;
};

using Steps = std::vector<StepWeights>;

inline Steps jacobi_weights(int sweeps, double omega) {
  return {static_cast<std::size_t>(sweeps), StepWeights{omega, 0}};
}

/// The polynomial of that degree which is least on the eigenvalues from `low` to `high`.
inline Steps chebyshev_weights(int degree, double low, double high) {
  const double centre = (high + low) / 2, radius = (high - low) / 2;
  Steps steps{{1 / centre, 0}};
  for (double rho = radius / centre; static_cast<int>(steps.size()) < degree;) {
    const double weight = 2 / (2 * centre - radius * rho), next = weight * radius / 2;
    steps.push_back({weight, next * rho});
    rho = next;
  }
  return steps;
}

/// Without it, no step needs w.
inline bool has_momentum(const Steps& steps) {
  return steps.back().momentum != 0;
}

/// The step from x = 0, which needs no product.
template <class Scalar>
struct StepFromZero {
  Scalar weight;
  const Scalar *inverse_diagonal, *b;
  Scalar *w, *x;  ///< w may be x.

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const Scalar update = weight * inverse_diagonal[row] * b[row];
    w[row] = update;
    x[row] = update;
  }
};

/// Calls `take(step, from, to)` for each step. They write to `spare` and `result` in turn, and the
/// last one to `result`. A null `from` stands for zero.
template <class Vector, class Take>
void for_each_step(const Steps& steps, const Vector* from, Vector& spare, Vector& result,
                   Take take) {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    Vector& to = (steps.size() - i) % 2 == 1 ? result : spare;
    take(steps[i], from, to);
    from = &to;
  }
}

}  // namespace rowfold::detail
