// Sends one call of KokkosSparse::spmv to rowfold, or back to Kokkos Kernels.
#pragma once

#include <rowfold/kokkos_kernels/borrow.hpp>
#include <rowfold/kokkos_kernels/coverage.hpp>
#include <rowfold/kokkos_kernels/guest_handle.hpp>
#include <rowfold/spmv.hpp>

#include <KokkosSparse_spmv_handle.hpp>

namespace KokkosSparse {

/// Kokkos Kernels' own, which it defines later. None of our overloads takes a handle's get_impl(),
/// so with that a call reaches this one, and so do the calls that it makes itself.
template <class Exec, class Handle, class Alpha, class Matrix, class X, class Beta, class Y>
void spmv(const Exec&, Handle*, const char*, const Alpha&, const Matrix&, const X&, const Beta&,
          const Y&);

}  // namespace KokkosSparse

namespace rowfold::detail::kokkos_kernels {

template <class Exec, class Alpha, class Matrix, class X, class Beta, class Y>
void route(const Exec& exec, const char* mode, const Alpha& alpha, const Matrix& A, const X& x,
           const Beta& beta, const Y& y) {
  if (takes_call(mode, alpha, A, x, y)) return rowfold::spmv(exec, mode, alpha, A, x, beta, y);
  KokkosSparse::SPMVHandle<Exec, Matrix, X, Y> once(KokkosSparse::SPMV_FAST_SETUP);
  KokkosSparse::spmv(exec, once.get_impl(), mode, alpha, A, x, beta, y);
}

template <class Exec, class Handle, class Alpha, class Matrix, class X, class Beta, class Y>
void route(const Exec& exec, Handle& handle, const char* mode, const Alpha& alpha, const Matrix& A,
           const X& x, const Beta& beta, const Y& y) {
  const KokkosSparse::SPMVAlgorithm algorithm = handle.get_algorithm();
  if (!KokkosSparse::is_spmv_algorithm_native(algorithm)) {
    // A call that rowfold turns down goes without the handle too, lest a vendor meet the guest.
    if (algorithm == KokkosSparse::SPMV_FAST_SETUP || !takes_call(mode, alpha, A, x, y)) {
      return kokkos_kernels::route(exec, mode, alpha, A, x, beta, y);
    }
    if (auto* guest = guest_of(handle)) {
      return rowfold::spmv(exec, &guest->handle, mode, alpha, borrow(A), x, beta, y);
    }
  }
  KokkosSparse::spmv(exec, handle.get_impl(), mode, alpha, A, x, beta, y);
}

}  // namespace rowfold::detail::kokkos_kernels
