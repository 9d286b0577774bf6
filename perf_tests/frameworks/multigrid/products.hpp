// All that the solver asks of a matrix, on rowfold and on Kokkos Kernels.
#pragma once

#include <rowfold/plan.hpp>

#include "levels.hpp"

#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>

#include <cstdint>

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

/// w = weight * D^-1 * (b - A * x) + momentum * w, and next = x + w
struct ChebyshevStep {
  double weight, momentum;
  Vector inverse_diagonal, b, x, w, next;

  /// Where `next` holds A * x.
  KOKKOS_FUNCTION void operator()(int i) const {
    double update = weight * inverse_diagonal(i) * (b(i) - next(i));
    if (momentum != 0) update += momentum * w(i);
    w(i) = update;
    next(i) = x(i) + update;
  }
};

struct Subtract {
  Vector b, r;
  KOKKOS_FUNCTION void operator()(int i) const { r(i) = b(i) - r(i); }
};

class OnRowfold {
 public:
  OnRowfold(const Matrix& A, std::int64_t calls) : plan_(Exec(), A, options_for(calls)) {}

  void apply(const Vector& x, double beta, const Vector& y) {
    plan_.apply(Exec(), "N", 1, x, beta, y);
  }
  void residual(const Vector& b, const Vector& x, const Vector& r) {
    plan_.residual(Exec(), b, x, r);
  }

  void smooth(const ChebyshevStep& step) {
    plan_.chebyshev_step(Exec(), step.weight, step.inverse_diagonal, step.b, step.x, step.momentum,
                         step.w, step.next);
  }

  double apply_dot(const Vector& x, const Vector& y) {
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

  Plan<Exec, Matrix> plan_;
};

/// A reused handle where it has one, and one fused loop after each product.
class OnKokkosKernels {
 public:
  OnKokkosKernels(const Matrix& A, std::int64_t /*calls*/)
      : A_("A", static_cast<int>(A.numRows()), static_cast<int>(A.numCols()),
           static_cast<int>(A.nnz()), A.values, A.graph.row_map, A.graph.entries) {}

  void apply(const Vector& x, double beta, const Vector& y) {
#if __has_include(<KokkosSparse_spmv_handle.hpp>)
    KokkosSparse::spmv(Exec(), &handle_, "N", 1.0, A_, x, beta, y);
#else
    KokkosSparse::spmv("N", 1.0, A_, x, beta, y);
#endif
  }

  void residual(const Vector& b, const Vector& x, const Vector& r) {
    apply(x, 0, r);
    for_each_row(r, Subtract{b, r});
  }

  void smooth(const ChebyshevStep& step) {
    apply(step.x, 0, step.next);
    for_each_row(step.next, step);
  }

  double apply_dot(const Vector& x, const Vector& y) {
    apply(x, 0, y);
    return sum_over_rows(x, Dot{x, y});
  }

 private:
  using CrsMatrix = KokkosSparse::CrsMatrix<double, int, Exec::device_type, void, int>;

  CrsMatrix A_;
#if __has_include(<KokkosSparse_spmv_handle.hpp>)
  KokkosSparse::SPMVHandle<Exec::device_type, CrsMatrix, Vector, Vector> handle_;
#endif
};

}  // namespace rowfold::frameworks
