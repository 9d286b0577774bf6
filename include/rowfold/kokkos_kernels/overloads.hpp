// A more specialised overload for each form of KokkosSparse::spmv.
//
// Vendors enter further down, by specialising Impl::SPMV. But by then Kokkos Kernels has turned
// away the modes that its vendor lacks, and our specialisation would share a symbol with the
// vendor's, of which a linker keeps either. Overloads have symbols of their own.
#pragma once

#include <rowfold/kokkos_kernels/coverage.hpp>
#include <rowfold/kokkos_kernels/route.hpp>

#include <KokkosSparse_spmv_handle.hpp>
#include <Kokkos_Core.hpp>

#include <type_traits>

namespace KokkosSparse {

template <class Exec, class Device, class Alpha, class Matrix, class X, class Beta, class Y>
std::enable_if_t<rowfold::detail::kokkos_kernels::takes_types<Exec, Matrix, X, Y> &&
                 std::is_same_v<Exec, typename Device::execution_space>>
spmv(const Exec& exec, SPMVHandle<Device, Matrix, X, Y>* handle, const char* mode,
     const Alpha& alpha, const Matrix& A, const X& x, const Beta& beta, const Y& y) {
  rowfold::detail::kokkos_kernels::route(exec, *handle, mode, alpha, A, x, beta, y);
}

template <class Device, class Alpha, class Matrix, class X, class Beta, class Y>
std::enable_if_t<
    rowfold::detail::kokkos_kernels::takes_types<typename Device::execution_space, Matrix, X, Y>>
spmv(SPMVHandle<Device, Matrix, X, Y>* handle, const char* mode, const Alpha& alpha,
     const Matrix& A, const X& x, const Beta& beta, const Y& y) {
  const typename Device::execution_space exec;
  rowfold::detail::kokkos_kernels::route(exec, *handle, mode, alpha, A, x, beta, y);
}

// Without a handle, it is the spelling of y's type that makes an overload more specialised.

template <class Exec, class Alpha, class Matrix, class X, class Beta, class Y, class... Traits>
std::enable_if_t<
    rowfold::detail::kokkos_kernels::takes_types<Exec, Matrix, X, Kokkos::View<Y, Traits...>>>
spmv(const Exec& exec, const char* mode, const Alpha& alpha, const Matrix& A, const X& x,
     const Beta& beta, const Kokkos::View<Y, Traits...>& y) {
  rowfold::detail::kokkos_kernels::route(exec, mode, alpha, A, x, beta, y);
}

template <class Alpha, class Matrix, class X, class Beta, class Y, class... Traits>
std::enable_if_t<rowfold::detail::kokkos_kernels::takes_types<
    typename Matrix::execution_space, Matrix, X, Kokkos::View<Y, Traits...>>>
spmv(const char* mode, const Alpha& alpha, const Matrix& A, const X& x, const Beta& beta,
     const Kokkos::View<Y, Traits...>& y) {
  const typename Matrix::execution_space exec;
  rowfold::detail::kokkos_kernels::route(exec, mode, alpha, A, x, beta, y);
}

}  // namespace KokkosSparse
