// Conjugate gradients, preconditioned by a V-cycle.
#pragma once

#include "sides.hpp"
#include "systems.hpp"

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <utility>

namespace rowfold::frameworks {

struct Advance {
  double alpha;
  Vector p, q, x, r;

  KOKKOS_FUNCTION void operator()(int i, double& squares) const {
    const double left = r(i) - alpha * q(i);
    x(i) += alpha * p(i);
    r(i) = left;
    squares += left * left;
  }
};

struct Turn {
  double beta;
  Vector z, p;
  KOKKOS_FUNCTION void operator()(int i) const { p(i) = z(i) + beta * p(i); }
};

class ConjugateGradients {
 public:
  explicit ConjugateGradients(std::int64_t rows)
      : r_("r", rows), z_("z", rows), p_("p", rows), q_("q", rows) {}

  /// Finds x from zero, and returns the iterations.
  template <class Side>
  int solve(const Side& side, const Vector& b, const Vector& x) const {
    constexpr int most_iterations = 1000;
    Kokkos::deep_copy(Exec(), r_, b);
    Kokkos::deep_copy(Exec(), x, 0);
    double squares = sum_over_rows(r_, Dot{r_, r_}), rz = 0;
    const double goal = tolerance * tolerance * squares;
    int iterations = 0;
    for (; squares > goal && iterations < most_iterations; ++iterations) {
      side.cycle(r_, z_);
      const double before = std::exchange(rz, sum_over_rows(r_, Dot{r_, z_}));
      for_each_row(p_, Turn{iterations == 0 ? 0 : rz / before, z_, p_});
      squares = sum_over_rows(r_, Advance{rz / side.apply_dot(p_, q_), p_, q_, x, r_});
    }
    return iterations;
  }

 private:
  Vector r_, z_, p_, q_;
};

}  // namespace rowfold::frameworks
