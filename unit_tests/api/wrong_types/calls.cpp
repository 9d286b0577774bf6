// Must not compile. Each `expect` line gives the static_assert that the call below it must reach.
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
