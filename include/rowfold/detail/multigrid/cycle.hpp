// The V-cycle, over any `Operator` that has these four of a Plan's members:
//
//   apply, residual, jacobi_step, chebyshev_step
#pragma once

#include <rowfold/detail/multigrid/numbers.hpp>
#include <rowfold/detail/multigrid/smoother.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace rowfold::detail {

template <class Exec, class T, class Operator>
struct Cycle {
  using Vector = Numbers<Exec, T>;
  using Input = Numbers<Exec, const T>;

  /// The coarsest has only b and x, and perhaps an A that is its solver's business.
  struct Level {
    Operator A, P;
    /// In its absence P restricts too.
    std::optional<Operator> R;
    const char* restriction_mode = "H";
    Steps before, after;
    Vector b, x, inverse_diagonal, w, spare;
  };

  /// The finest comes first.
  std::vector<Level> levels;

  /// Allocates the vectors of levels with that many rows each.
  Cycle(const Exec& exec, const std::vector<std::int64_t>& rows) : levels(rows.size()) {
    for (std::size_t l = 0; l < rows.size(); ++l) {
      Level& level = levels[l];
      for (Vector* vector : {&level.b, &level.x}) *vector = zeros<T>(exec, rows[l]);
      if (l + 1 == rows.size()) break;
      for (Vector* vector : {&level.inverse_diagonal, &level.w, &level.spare})
        *vector = zeros<T>(exec, rows[l]);
    }
  }

  /// Overwrites x. `solve_coarsest(b, x)` does so on the last level.
  template <class Solver>
  void apply(const Exec& exec, const Input& b, const Vector& x, const Solver& solve_coarsest,
             std::size_t l = 0) const {
    if (l + 1 == levels.size()) return solve_coarsest(b, x);
    const Level &level = levels[l], &coarser = levels[l + 1];
    const Vector *smoothed = &x, *other = &level.spare;
    if (level.after.size() % 2 == 1) std::swap(smoothed, other);  // Each step changes sides.

    smooth(exec, level, level.before, b, nullptr, *other, *smoothed);
    level.A.residual(exec, b, *smoothed, *other);
    (level.R ? *level.R : level.P).apply(exec, level.restriction_mode, 1, *other, 0, coarser.b);
    apply(exec, coarser.b, coarser.x, solve_coarsest, l + 1);
    level.P.apply(exec, "N", 1, coarser.x, 1, *smoothed);
    smooth(exec, level, level.after, b, smoothed, level.spare, x);
  }

  std::size_t extra_bytes() const {
    std::size_t bytes = 0;
    for (const Level& level : levels) {
      bytes += level.A.extra_bytes() + level.P.extra_bytes();
      bytes += level.R ? level.R->extra_bytes() : 0;
      bytes += (2 * level.b.size() + 3 * level.w.size()) * sizeof(T);
    }
    return bytes;
  }

 private:
  static void smooth(const Exec& exec, const Level& level, const Steps& steps, const Input& b,
                     const Vector* start, const Vector& spare, const Vector& result) {
    static const std::string label = "rowfold::step_from_zero";
    const Vector& diagonal = level.inverse_diagonal;
    const auto take = [&](StepWeights step, const Vector* from, const Vector& to) {
      if (from == nullptr) {
        T* w = (has_momentum(steps) ? level.w : to).data();
        for_each_index(label, exec, to.size(),
                       StepFromZero<T>{T(step.weight), diagonal.data(), b.data(), w, to.data()});
      } else if (has_momentum(steps)) {
        level.A.chebyshev_step(exec, step.weight, diagonal, b, *from, step.momentum, level.w, to);
      } else {
        level.A.jacobi_step(exec, step.weight, diagonal, b, *from, to);
      }
    };
    for_each_step<const Vector>(steps, start, spare, result, take);
  }
};

}  // namespace rowfold::detail
