// All that the solver asks of a hierarchy, on rowfold and on Kokkos Kernels.
#pragma once

#include <rowfold/multigrid.hpp>
#include <rowfold/plan.hpp>

#include "levels.hpp"

#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace rowfold::frameworks {

template <class Body>
void for_each_row(const Vector& like, const Body& body) {
  Kokkos::parallel_for("multigrid::rows", Kokkos::RangePolicy<Exec>(0, like.extent(0)), body);
}

template <class Body>
double sum_over_rows(const Vector& like, const Body& body) {
  double sum = 0;
  Kokkos::parallel_reduce("multigrid::sum", Kokkos::RangePolicy<Exec>(0, like.extent(0)), body,
                          sum);
  return sum;
}

struct Dot {
  Vector x, y;
  KOKKOS_FUNCTION void operator()(int i, double& sum) const { sum += x(i) * y(i); }
};

constexpr int degree = 2;

class OnRowfold {
 public:
  OnRowfold(const Hierarchy& hierarchy, std::int64_t cycles, bool single_precision)
      : cycle_(Exec(), hierarchy.A, hierarchy.P, hierarchy.R,
               {single_precision, Smoothing::chebyshev, degree, hierarchy.bounds, cycles}),
        plan_(Exec(), hierarchy.A.front(), options_for(cycles)) {}

  void cycle(const Vector& b, const Vector& x) const { cycle_.apply(Exec(), b, x); }

  double apply_dot(const Vector& x, const Vector& y) const {
    double dot = 0;
    plan_.apply_dot(Exec(), x, y, x, dot);
    return dot;
  }

 private:
  static Options options_for(std::int64_t calls) {
    Options options;
    options.compress = true;
    options.expected_calls = calls;
    return options;
  }

  Multigrid<Exec, Matrix> cycle_;
  Plan<Exec, Matrix> plan_;
};

using Input = Numbers<const double>;

/// Where `next` holds A * x. Without a w, it is a Jacobi step.
struct FinishStep {
  double weight, momentum;
  Input inverse_diagonal, b, x;
  Vector w, next;

  KOKKOS_FUNCTION void operator()(int i) const {
    double update = weight * inverse_diagonal(i) * (b(i) - next(i));
    if (momentum != 0) update += momentum * w(i);
    if (w.size() > 0) w(i) = update;
    next(i) = x(i) + update;
  }
};

struct Subtract {
  Input b;
  Vector r;
  KOKKOS_FUNCTION void operator()(int i) const { r(i) = b(i) - r(i); }
};

/// A reused handle where Kokkos Kernels has one, and one fused loop after each product.
class StockOperator {
 public:
  StockOperator() = default;
  explicit StockOperator(const Matrix& A)
      : A_("A", static_cast<int>(A.numRows()), static_cast<int>(A.numCols()),
           static_cast<int>(A.nnz()), A.values, A.graph.row_map, A.graph.entries) {}

  void apply([[maybe_unused]] const Exec& exec, const char* mode, double alpha, const Input& x,
             double beta, const Vector& y) const {
#if __has_include(<KokkosSparse_spmv_handle.hpp>)
    KokkosSparse::spmv(exec, handle_.get(), mode, alpha, A_, x, beta, y);
#else
    KokkosSparse::spmv(mode, alpha, A_, x, beta, y);
#endif
  }

  void residual(const Exec& exec, const Input& b, const Input& x, const Vector& r) const {
    apply(exec, "N", 1, x, 0, r);
    for_each_row(r, Subtract{b, r});
  }

  void chebyshev_step(const Exec& exec, double weight, const Input& inverse_diagonal,
                      const Input& b, const Input& x, double momentum, const Vector& w,
                      const Vector& next) const {
    apply(exec, "N", 1, x, 0, next);
    for_each_row(next, FinishStep{weight, momentum, inverse_diagonal, b, x, w, next});
  }

  void jacobi_step(const Exec& exec, double weight, const Input& inverse_diagonal, const Input& b,
                   const Input& x, const Vector& next) const {
    chebyshev_step(exec, weight, inverse_diagonal, b, x, 0, {}, next);
  }

 private:
  using CrsMatrix = KokkosSparse::CrsMatrix<double, int, Exec::device_type, void, int>;

  CrsMatrix A_;
#if __has_include(<KokkosSparse_spmv_handle.hpp>)
  using Handle = KokkosSparse::SPMVHandle<Exec::device_type, CrsMatrix, Input, Vector>;
  std::unique_ptr<Handle> handle_ = std::make_unique<Handle>();  // A handle cannot move.
#endif
};

/// rowfold's own walk through the levels, so that only the products and the steps differ.
class OnKokkosKernels {
 public:
  explicit OnKokkosKernels(const Hierarchy& hierarchy) : cycle_(Exec(), rows_of(hierarchy)) {
    for (std::size_t l = 0; l < hierarchy.P.size(); ++l) {
      auto& level = cycle_.levels[l];
      level.A = StockOperator(hierarchy.A[l]);
      level.P = StockOperator(hierarchy.P[l]);
      level.R.emplace(hierarchy.R[l]);
      level.restriction_mode = "N";
      level.inverse_diagonal = hierarchy.inverse_diagonals[l];
      level.before = level.after =
          detail::chebyshev_weights(degree, hierarchy.bounds[l].low, hierarchy.bounds[l].high);
    }
    cycle_.levels.back().A = StockOperator(hierarchy.coarsest_inverse);
  }

  void cycle(const Vector& b, const Vector& x) const {
    cycle_.apply(Exec(), b, x, [&](const Input& coarse_b, const Vector& coarse_x) {
      cycle_.levels.back().A.apply(Exec(), "N", 1, coarse_b, 0, coarse_x);
    });
  }

  double apply_dot(const Vector& x, const Vector& y) const {
    cycle_.levels.front().A.apply(Exec(), "N", 1, x, 0, y);
    return sum_over_rows(x, Dot{x, y});
  }

 private:
  static std::vector<std::int64_t> rows_of(const Hierarchy& hierarchy) {
    std::vector<std::int64_t> rows;
    rows.reserve(hierarchy.A.size());
    for (const Matrix& A : hierarchy.A) rows.push_back(A.numRows());
    return rows;
  }

  detail::Cycle<Exec, double, StockOperator> cycle_;
};

}  // namespace rowfold::frameworks
