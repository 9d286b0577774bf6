// Conjugate gradients, preconditioned by a V-cycle with Chebyshev smoothing of degree 2.
#pragma once

#include <rowfold/detail/trilinos/weights.hpp>

#include "products.hpp"
#include "systems.hpp"

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

namespace rowfold::frameworks {

/// A smoother's first step from x = 0, which needs no product.
struct StepFromZero : ChebyshevStep {
  KOKKOS_FUNCTION void operator()(int i) const {
    next(i) = w(i) = weight * inverse_diagonal(i) * b(i);
  }
};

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

/// The vectors, which are the same on either library.
struct Workspace {
  struct OfLevel {
    Vector b, x, spare, w;
  };

  explicit Workspace(const Hierarchy& hierarchy) {
    const auto add = [&](std::int64_t rows) {
      levels.push_back(
          {Vector("b", rows), Vector("x", rows), Vector("spare", rows), Vector("w", rows)});
    };
    for (const Level& level : hierarchy.levels) add(level.A.numRows());
    add(hierarchy.coarsest_inverse.numRows());
    for (Vector* vector : {&p, &q}) *vector = Vector("cg", hierarchy.finest.rows);
  }

  std::vector<OfLevel> levels;
  Vector p, q;
};

template <class Product>
class MultigridCg {
 public:
  MultigridCg(const Hierarchy& hierarchy, const Workspace& vectors, int solves)
      : vectors_(vectors), coarsest_(hierarchy.coarsest_inverse, solves * usual_iterations) {
    for (const Level& level : hierarchy.levels)
      stages_.emplace_back(level, solves * usual_iterations);
  }

  /// Finds x from zero, and returns the iterations.
  int solve(const Vector& b, const Vector& x) {
    constexpr int most_iterations = 1000;
    const Vector &r = vectors_.levels[0].b, &z = vectors_.levels[0].x, &p = vectors_.p,
                 &q = vectors_.q;
    Kokkos::deep_copy(Exec(), r, b);
    Kokkos::deep_copy(Exec(), x, 0);
    double squares = sum_over_rows(r, Dot{r, r}), rz = 0;
    const double goal = tolerance * tolerance * squares;
    int iterations = 0;
    for (; squares > goal && iterations < most_iterations; ++iterations) {
      cycle(0);
      const double before = std::exchange(rz, sum_over_rows(r, Dot{r, z}));
      for_each_row(p, Turn{iterations == 0 ? 0 : rz / before, z, p});
      squares = sum_over_rows(r, Advance{rz / stages_[0].A.apply_dot(p, q), p, q, x, r});
    }
    return iterations;
  }

 private:
  /// What a user would tell a plan to expect of a solve.
  static constexpr std::int64_t usual_iterations = 20;

  struct Stage {
    Stage(const Level& level, std::int64_t cycles)
        : A(level.A, 4 * cycles),
          P(level.P, cycles),
          R(level.R, cycles),
          inverse_diagonal(level.inverse_diagonal),
          weights(detail::chebyshev_weights(2, level.lambda_max / 30, 1.1 * level.lambda_max)) {}

    Product A, P, R;
    Vector inverse_diagonal;
    std::vector<detail::StepWeights> weights;
  };

  /// Finds that level's x from its b.
  void cycle(std::size_t index) {
    const Workspace::OfLevel& own = vectors_.levels[index];
    if (index == stages_.size()) return coarsest_.apply(own.b, 0, own.x);
    const Workspace::OfLevel& coarser = vectors_.levels[index + 1];
    Stage& stage = stages_[index];
    const auto step = [&](int number, const Vector& from, const Vector& to) {
      const auto [weight, momentum] = stage.weights[number];
      return ChebyshevStep{weight, momentum, stage.inverse_diagonal, own.b, from, own.w, to};
    };
    for_each_row(own.x, StepFromZero{step(0, own.x, own.spare)});
    stage.A.smooth(step(1, own.spare, own.x));
    stage.A.residual(own.b, own.x, own.spare);
    stage.R.apply(own.spare, 0, coarser.b);
    cycle(index + 1);
    stage.P.apply(coarser.x, 1, own.x);
    stage.A.smooth(step(0, own.x, own.spare));
    stage.A.smooth(step(1, own.spare, own.x));
  }

  const Workspace& vectors_;
  Product coarsest_;
  std::deque<Stage> stages_;  // A handle of Kokkos Kernels cannot move.
};

}  // namespace rowfold::frameworks
