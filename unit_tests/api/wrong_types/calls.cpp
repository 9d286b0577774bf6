// Must not compile. Each `expect` line gives the static_assert that the call below it must reach,
// and no call may give another error.
#include <rowfold/spmv.hpp>

#include <complex>

template <class T>
using Of = Kokkos::View<T*>;
template <class Value, class Ordinal = int>
using Matrix = rowfold::Csr<Of<int>, Of<Ordinal>, Of<Value>>;

/// As much of Kokkos Kernels' SellMatrix as tells it apart.
struct Sliced {
  using execution_space = Kokkos::DefaultExecutionSpace;
  Of<int> slice_offsets;
};

void wrong_calls(const Matrix<double>& A, const Of<double>& x, const Of<double>& y) {
  // expect: rowfold: A must be a CrsMatrix, a BsrMatrix or the result of rowfold::csr
  rowfold::spmv("N", 1, x, x, 0, y);
  // expect: rowfold: a SellMatrix is not taken
  rowfold::spmv("N", 1, Sliced(), x, 0, y);
  // expect: rowfold: the first argument must be a Kokkos execution space
  rowfold::spmv(Kokkos::HostSpace(), "N", 1, A, x, 0, y);
  // expect: rowfold: x and y must be Kokkos::Views
  rowfold::spmv("N", 1, A, x.data(), 0, y);
  // expect: rowfold: x and y must both have rank 1 or both have rank 2
  rowfold::spmv("N", 1, A, Of<double*>(), 0, y);
  // expect: rowfold: y must not be const
  rowfold::spmv("N", 1, A, x, 0, Of<const double>());
  // expect: rowfold: y must be complex if A or x is
  rowfold::spmv("N", 1, A, Of<Kokkos::complex<double>>(), 0, y);
  // expect: rowfold: y must be complex if alpha or beta is
  rowfold::spmv("N", Kokkos::complex<double>(0, 1), A, x, 0, y);
  // expect: rowfold: use Kokkos::complex in place of std::complex
  rowfold::spmv("N", 1, A, x, 0, Of<std::complex<double>>());
  // expect: row_map and entries must hold integers
  rowfold::spmv("N", 1, Matrix<double, float>(), x, 0, y);
  // expect: rowfold::csr: row_map, entries and values must be Kokkos::Views
  rowfold::csr(1, 1, A.graph.row_map, A.graph.entries, x.data());
}

using Exec = Kokkos::DefaultExecutionSpace;
using Handle = rowfold::SPMVHandle<Exec, Matrix<double>, Of<double>, Of<double>>;

void wrong_lists(Exec exec, Handle handle, const Matrix<double>& A, const Of<double>& x,
                 const Of<double>& y) {
  // expect: rowfold: the call is spmv
  rowfold::spmv(exec, "N", A, x, y);
  // expect: a handle is passed by its address
  rowfold::spmv(handle, "N", 1, A, x, 0, y);
  // expect: rowfold: the handle must be a rowfold::SPMVHandle
  rowfold::spmv(&exec, "N", 1, A, x, 0, y);
  // expect: rowfold: A's type must be the handle's
  rowfold::spmv(&handle, "N", 1, Matrix<float>(), x, 0, y);
  // expect: rowfold: A must be a CrsMatrix
  rowfold::spmv(exec, &handle, "N", A, 1.0, x, 0, y);
  // expect: rowfold: alpha and beta must be numbers
  rowfold::spmv("N", 1, A, x, y, y);
  // expect: rowfold: A must be a CrsMatrix
  rowfold::pick(exec, &A);
}

void wrong_steps(Exec exec, const rowfold::Plan<Exec, Matrix<double>>& plan, const Of<double>& x,
                 const Of<double>& y) {
  // expect: rowfold: x and y must be Kokkos::Views
  plan.apply(exec, "N", x, 1.0, y, 0.0);
  // expect: rowfold: the vectors of a step must have one scalar type
  plan.residual(exec, Of<float>(), x, y);
  // expect: rowfold: inverse_diagonal must be a Kokkos::View
  plan.jacobi_step(exec, x, 0.8, x, x, y);
  // expect: rowfold: w must not be const
  plan.chebyshev_step(exec, 1, x, x, x, 0, Of<const double>(), y);
  // expect: rowfold: the result must be a variable
  plan.apply_dot(exec, x, y, x, 0.0);
}

void wrong_plans(Exec exec, const Matrix<double>& A) {
  // expect: rowfold: the first argument must be a Kokkos execution space
  const rowfold::Plan without_a_space(A, rowfold::Options());
  // expect: rowfold: A must be a CrsMatrix
  const rowfold::Plan of_offsets(exec, A.graph.row_map);
}
