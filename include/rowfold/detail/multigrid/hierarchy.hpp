// Sets a cycle in type T up from a caller's matrices, and runs it on the caller's vectors.
#pragma once

#include <rowfold/detail/multigrid/checks.hpp>
#include <rowfold/detail/multigrid/coarsest.hpp>
#include <rowfold/detail/multigrid/copied_plan.hpp>
#include <rowfold/detail/multigrid/cycle.hpp>
#include <rowfold/detail/multigrid/spectrum.hpp>
#include <rowfold/multigrid_options.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

namespace rowfold::detail {

/// Checks the values of every A, and returns the reach of each one's discs.
template <class Exec, class Matrix>
std::vector<double> inspect(const Exec& exec, const std::vector<Matrix>& A) {
  std::vector<double> reaches;
  for (std::size_t l = 0; l < A.size(); ++l) {
    const auto discs = reduce<Discs>("rowfold::multigrid::inspect", exec, scalar_rows(A[l]),
                                     FindDiscs<Matrix>{A[l]});
    if (discs.boundless_row != Discs::none)
      fail_on_level(l, "A has a NaN or an infinity in row " + std::to_string(discs.boundless_row));
    if (discs.hollow_row != Discs::none && l + 1 < A.size())
      fail_on_level(l, "A has a zero on its diagonal, in row " + std::to_string(discs.hollow_row));
    reaches.push_back(discs.reach);
  }
  return reaches;
}

template <class Exec, class Matrix, class T, class Offset>
class Hierarchy {
  using Scalar = typename Matrix::Scalar;
  using Levels = ScaledCycle<Exec, Scalar, T, CopiedPlan<Exec, T, Offset>>;

 public:
  /// Empty until it has taken values.
  Hierarchy(const Exec& exec, const std::vector<Matrix>& A) : cycle_(exec, rows_of(A)) {}

  /// Later calls must give the patterns of the first. `reaches` come from `inspect`.
  void take(const Exec& exec, const OfEachMatrix<Matrix>& given, const std::vector<double>& reaches,
            const MultigridOptions& options) {
    take_coarsest(exec, given, options);
    for (std::size_t l = given.P.size(); l-- > 0;) {
      typename Levels::Level& level = cycle_.levels[l];
      find_exponents(exec, given.A[l], array_of(cycle_.exponents[l]));
      const Scale fine = cycle_.S(l), coarse = cycle_.S(l + 1);
      level.A.take(exec, given.A[l], fine, fine, plan_options(options, 2 * options.degree));
      level.P.take(exec, given.P[l], fine.inverse(), coarse, plan_options(options, 1));
      if (!given.R.empty()) {
        if (!level.R) level.R.emplace();
        level.R->take(exec, given.R[l], coarse, fine.inverse(), plan_options(options, 1));
        level.restriction_mode = "N";
      }
      for_each_index("rowfold::multigrid::diagonal", exec, level.w.size(),
                     InvertDiagonal<Matrix, T>{given.A[l], fine, array_of(level.inverse_diagonal)});
      level.before = level.after = steps(exec, l, reaches[l], options);
    }
    rehearse(exec);
  }

  void apply(const Exec& exec, Strided<const Scalar> b, Strided<Scalar> x) const {
    const auto solve_coarsest = [&](const auto& coarse_b, const auto& coarse_x) {
      cycle_.levels.back().A.apply(exec, "N", 1, coarse_b, 0, coarse_x);
    };
    cycle_.apply(exec, b, x, solve_coarsest, [](double*) {});
  }

  std::size_t extra_bytes() const { return cycle_.extra_bytes(); }

 private:
  static std::vector<std::int64_t> rows_of(const std::vector<Matrix>& A) {
    std::vector<std::int64_t> rows;
    rows.reserve(A.size());
    for (const Matrix& level : A) rows.push_back(scalar_rows(level));
    return rows;
  }

  static Options plan_options(const MultigridOptions& options, int products_per_cycle) {
    Options own;
    own.compress = true;
    own.deterministic = options.deterministic;
    own.expected_calls =
        lesser<std::int64_t>(options.expected_cycles, INT32_MAX) * products_per_cycle;
    return own;
  }

  /// The coarsest level's A is its inverse.
  void take_coarsest(const Exec& exec, const OfEachMatrix<Matrix>& given,
                     const MultigridOptions& options) {
    const std::size_t last = given.P.size();
    std::vector<double> sizes;
    if (last > 0) {
      sizes = coarse_sizes(exec, given.A[last - 1], given.P.back(),
                           given.R.empty() ? nullptr : &given.R.back());
    }
    // Rounding piles up in the products that gave the level, and the cycle adds its own.
    const double noise = std::max(std::pow(epsilon<Scalar>(), 0.75), epsilon<T>());
    const DenseInverse<Exec, Scalar> inverse(exec, given.A[last], sizes, noise);
    if (Levels::narrows) cycle_.exponents[last] = from_host(exec, inverse.exponents());
    const Scale scale = cycle_.S(last).inverse();
    Options live;
    live.deterministic = options.deterministic;
    cycle_.levels[last].A.take(exec, inverse.matrix(), scale, scale, live);
    fence(exec, "rowfold::set_up");
  }

  template <class Number>
  static double epsilon() {
    if constexpr (is_complex<Number>) {
      return epsilon<typename Number::value_type>();
    } else {
      return std::max<double>(std::numeric_limits<Number>::epsilon(), DBL_EPSILON);
    }
  }

  Steps steps(const Exec& exec, std::size_t l, double reach,
              const MultigridOptions& options) const {
    const bool jacobi = options.smoothing == Smoothing::jacobi;
    EigenvalueBounds bounds{};
    if (options.bounds.empty()) {
      // The eigenvalues' mean is one, so a lower estimate has failed.
      const double estimate = 1.1 * estimate_largest_eigenvalue(exec, cycle_.levels[l]);
      bounds.high = 1 <= estimate && estimate < reach ? estimate : std::max(reach, 1.0);
      bounds.low = bounds.high / (jacobi || options.degree == 1 ? 3 : 10);
    } else {
      bounds = options.bounds[l];
    }
    return jacobi ? jacobi_weights(options.degree, 2 / (bounds.low + bounds.high))
                  : chebyshev_weights(options.degree, bounds.low, bounds.high);
  }

  /// Has the plans and Kokkos allocate now what a first cycle would.
  void rehearse(const Exec& exec) const {
    const auto vector = zeros<Scalar>(exec, cycle_.levels.front().b.size());
    apply(exec, read_only(vector), strided<Scalar>(vector));
    fence(exec, "rowfold::set_up");
  }

  Levels cycle_;
};

}  // namespace rowfold::detail
