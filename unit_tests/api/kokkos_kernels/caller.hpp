// A library of someone else's, which calls Kokkos Kernels and has never heard of rowfold.
#pragma once

#include <KokkosSparse_spmv_handle.hpp>
#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::test {

using Exec = Kokkos::DefaultExecutionSpace;
using Device = Exec::device_type;
using Complex = Kokkos::complex<double>;
/// The default is what Kokkos Kernels' instantiations and its vendors take.
using Offset = KokkosSparse::CrsMatrix<double, int, Device>::size_type;

/// Whether it was compiled with rowfold::kokkos_kernels.
enum class Build : std::uint8_t { plain, linked };

template <class MatrixType, class VectorType>
struct Types {
  using Matrix = MatrixType;
  using Vector = VectorType;
  using Scalar = typename Vector::value_type;
  using Handle = KokkosSparse::SPMVHandle<Device, Matrix, Vector, Vector>;
};

template <class Scalar>
using Crs = KokkosSparse::CrsMatrix<Scalar, int, Device, void, Offset>;
using Bsr = KokkosSparse::Experimental::BsrMatrix<double, int, Device, void, Offset>;
template <class Data, class Layout = Kokkos::LayoutLeft>
using Dense = Kokkos::View<Data, Layout, Device>;

// Debian's Kokkos Kernels holds instantiations for LayoutLeft and the first two scalars only.
using OneVector = Types<Crs<double>, Dense<double*>>;
using ComplexVector = Types<Crs<Complex>, Dense<Complex*>>;
using IntegerVector = Types<Crs<int>, Dense<int*>>;
using LeftVectors = Types<Crs<double>, Dense<double**>>;
using RightVectors = Types<Crs<double>, Dense<double**, Kokkos::LayoutRight>>;
using BlockVectors = Types<Bsr, Dense<double**>>;

template <class T>
struct Call {
  const char* mode;
  typename T::Scalar alpha;
  typename T::Matrix A;
  typename T::Vector x;
  typename T::Scalar beta;
  typename T::Vector y;
};

/// The four forms of KokkosSparse::spmv: each pointer may be null.
template <Build build, class T>
void multiply(const Exec* exec, typename T::Handle* handle, const Call<T>& call);

/// Solves A * x = b by Kokkos Kernels' GMRES, and returns the number of iterations.
int solve(const Crs<double>& A, const Dense<double*>& b, Dense<double*> x);

}  // namespace rowfold::test
