// The diagonal of a level's A, and an upper bound on the eigenvalues of D^-1 * A.
#pragma once

#include <rowfold/detail/multigrid/host_algebra.hpp>
#include <rowfold/detail/multigrid/scaling.hpp>

#include <Kokkos_Core.hpp>

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

namespace rowfold::detail {

/// Gershgorin's discs.
struct Discs {
  static constexpr std::int64_t none = INT64_MAX;

  /// No eigenvalue of D^-1 * A is larger.
  double reach = 0;
  /// The first row with a zero on the diagonal, and the first with a value that is not finite.
  std::int64_t hollow_row = none, boundless_row = none;

  KOKKOS_FUNCTION void merge(const Discs& other) {
    reach = greater(reach, other.reach);
    hollow_row = lesser(hollow_row, other.hollow_row);
    boundless_row = lesser(boundless_row, other.boundless_row);
  }
};

template <class Matrix>
struct FindDiscs {
  Matrix A;

  KOKKOS_FUNCTION void operator()(std::int64_t row, Discs& discs) const {
    const double diagonal = magnitude(diagonal_entry(A, row));
    double sum = 0;
    for_each_entry(A, row, [&](std::int64_t, std::int64_t, const typename Matrix::Scalar& value) {
      sum += magnitude(value);
    });
    discs.merge({diagonal > 0 ? sum / diagonal : 0, diagonal == 0 ? row : Discs::none,
                 sum <= DBL_MAX ? Discs::none : row});
  }
};

template <class Matrix, class T>
struct InvertDiagonal {
  Matrix A;
  Scale S;
  Array<T> inverse;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    inverse(row) = T(1) / scaled<T>(diagonal_entry(A, row), 2 * S(row));
  }
};

/// Lanczos' method in the inner product of |D|, in which D^-1 * A is self-adjoint if A is. It finds
/// the top of an elasticity matrix's spectrum in far fewer products than the power method.
template <class T>
struct Lanczos {
  enum class Pass { start, normalise, project, orthogonalise };

  struct Sum {
    double value = 0;
    KOKKOS_FUNCTION void merge(const Sum& other) { value += other.value; }
  };

  Array<const T> inverse_diagonal;
  Array<T> previous, current, next;
  Pass pass = Pass::start;
  double alpha = 0, beta = 0;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Sum& sum) const {
    const double weight = 1 / magnitude(inverse_diagonal(i));
    if (pass == Pass::start) {
      current(i) = T(0);
      next(i) = T(noise(i) / sqrt(weight));
    } else if (pass == Pass::normalise) {
      next(i) *= T(1 / beta);
    } else if (pass == Pass::project) {  // `next` holds A * current.
      next(i) *= inverse_diagonal(i);
    } else {
      next(i) -= T(alpha) * current(i) + T(beta) * previous(i);
    }
    const Kokkos::complex<double> left = pass == Pass::project ? current(i) : next(i),
                                  right = next(i);
    sum.value += left.real() * (weight * right.real()) + left.imag() * (weight * right.imag());
  }

  KOKKOS_FUNCTION static double noise(std::uint64_t bits) {
    for (int round = 0; round < 3; ++round) bits = ((bits ^ bits >> 29) + 1) * 0x9E3779B97F4A7C15U;
    return static_cast<double>(bits >> 11) * 0x1p-52 - 1;
  }
};

/// From below. It overwrites the level's x, w and spare.
template <class Exec, class Level>
double estimate_largest_eigenvalue(const Exec& exec, const Level& level) {
  using Method = Lanczos<typename decltype(level.x)::value_type>;
  constexpr std::size_t most_steps = 16;
  auto previous = level.x, current = level.w, next = level.spare;
  std::vector<double> alphas, betas;
  double alpha = 0, beta = 0;
  const auto run = [&](typename Method::Pass pass) {
    const Method method{array_of(level.inverse_diagonal),
                        array_of(previous),
                        array_of(current),
                        array_of(next),
                        pass,
                        alpha,
                        beta};
    return reduce<typename Method::Sum>("rowfold::multigrid::lanczos", exec, next.size(), method)
        .value;
  };
  beta = std::sqrt(run(Method::Pass::start));
  while (alphas.size() < most_steps && beta > 1e-4) {  // Less means that the space is spanned.
    run(Method::Pass::normalise);
    previous = std::exchange(current, std::exchange(next, previous));
    level.A.apply(exec, "N", 1, current, 0, next);
    alphas.push_back(alpha = run(Method::Pass::project));
    betas.push_back(beta = std::sqrt(run(Method::Pass::orthogonalise)));
  }
  return largest_eigenvalue(alphas, betas);
}

}  // namespace rowfold::detail
