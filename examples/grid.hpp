// What newton.cpp and multigrid.cpp share: matrices on a square grid, and conjugate gradients.
#pragma once

#include <rowfold/spmv.hpp>

#include <stdexcept>
#include <utility>
#include <vector>

using Exec = Kokkos::DefaultExecutionSpace;
using Indices = Kokkos::View<int*>;
using Vector = Kokkos::View<double*>;
using Matrix = rowfold::Csr<Indices, Indices, Vector>;
using Plan = rowfold::Plan<Exec, Matrix>;

template <class T>
Kokkos::View<T*> to_device(const std::vector<T>& numbers) {
  const Kokkos::View<T*> view("matrix", numbers.size());
  Kokkos::deep_copy(view,
                    Kokkos::View<const T*, Kokkos::HostSpace>(numbers.data(), numbers.size()));
  return view;
}

// A matrix from one square grid to another. `stencil(i, j, add)` gives the row of node (i, j) by
// calls of `add(i, j, value)`, which leaves out a node beyond the boundary.
template <class Stencil>
Matrix grid_matrix(int row_side, int column_side, const Stencil& stencil) {
  std::vector<int> row_map{0}, columns;
  std::vector<double> values;
  const auto add = [&](int i, int j, double value) {
    if (i < 0 || j < 0 || i >= column_side || j >= column_side) return;
    columns.push_back(i * column_side + j);
    values.push_back(value);
  };
  const int rows = row_side * row_side, cols = column_side * column_side;
  for (int row = 0; row < rows; ++row) {
    stencil(row / row_side, row % row_side, add);
    row_map.push_back(static_cast<int>(columns.size()));
  }
  return rowfold::csr(rows, cols, to_device(row_map), to_device(columns), to_device(values));
}

// The five-point Laplacian, times the square of the spacing. Each row starts with its diagonal.
inline Matrix laplacian(int side) {
  return grid_matrix(side, side, [](int i, int j, const auto& add) {
    add(i, j, 4);
    for (const int step : {-1, 1}) add(i + step, j, -1), add(i, j + step, -1);
  });
}

inline double dot(const Vector& x, const Vector& y) {
  double sum = 0;
  const auto add = KOKKOS_LAMBDA(int i, double& part) {
    part += x(i) * y(i);
  };
  Kokkos::parallel_reduce(x.size(), add, sum);
  return sum;
}

// y = a * x + b * y
inline void combine(double a, const Vector& x, double b, const Vector& y) {
  const auto update = KOKKOS_LAMBDA(int i) {
    y(i) = a * x(i) + b * y(i);
  };
  Kokkos::parallel_for(x.size(), update);
}

// Solves A * x = b from zero, to a relative residual of 1e-10, and returns the iterations.
// `precondition(r, z)` sets z to about A^-1 * r.
template <class Precondition>
int conjugate_gradients(const Plan& A, const Precondition& precondition, const Vector& b,
                        const Vector& x) {
  const Vector r("r", b.size()), z("z", b.size()), p("p", b.size()), q("q", b.size());
  Kokkos::deep_copy(x, 0.0);
  Kokkos::deep_copy(r, b);
  const double small = 1e-20 * dot(b, b);
  double rz = 1;
  for (int iteration = 0; iteration < 10000; ++iteration) {
    if (dot(r, r) <= small) return iteration;
    precondition(r, z);
    const double previous = std::exchange(rz, dot(r, z));
    combine(1, z, rz / previous, p);
    double pq = 0;
    A.apply_dot(Exec(), p, q, p, pq);  // q = A * p and p . q, in one pass
    combine(rz / pq, p, 1, x);
    combine(-rz / pq, q, 1, r);
  }
  throw std::runtime_error("conjugate gradients did not converge");
}
