// y = alpha * op(A) * x + beta * y, with the arguments of KokkosSparse::spmv.
//
// The mode is "N" for A, "C" for its conjugate, "T" for its transpose or "H" for both. Calls are
// asynchronous. This header also brings in Plan, SPMVHandle, pick, kernels and csr.
#pragma once

#include <rowfold/csr.hpp>
#include <rowfold/detail/api/call.hpp>
#include <rowfold/detail/engines.hpp>
#include <rowfold/handle.hpp>
#include <rowfold/kernels.hpp>
#include <rowfold/options.hpp>
#include <rowfold/pick.hpp>
#include <rowfold/plan.hpp>

#include <Kokkos_Core.hpp>

#include <type_traits>

namespace rowfold {

/// Without a handle: no analysis, allocation or fence. A's pattern is trusted.
template <class ExecutionSpace, class Alpha, class Matrix, class XVector, class Beta, class YVector,
          class = std::enable_if_t<!std::is_pointer_v<ExecutionSpace>>>
void spmv(const ExecutionSpace& exec, const char* mode, const Alpha& alpha, const Matrix& A,
          const XVector& x, const Beta& beta, const YVector& y) {
  const detail::Mode parsed = detail::check_call<ExecutionSpace>(mode, A, x, y);
  const auto ref = detail::reference_to(A);
  detail::with_width<YVector>(detail::operands_of(parsed, alpha, x, beta, y), [&](const auto& ops) {
    detail::EngineOf<ExecutionSpace, Matrix>::multiply_unplanned(exec, parsed.transposed, ref, ops);
  });
}

template <class Alpha, class Matrix, class XVector, class Beta, class YVector>
void spmv(const char* mode, const Alpha& alpha, const Matrix& A, const XVector& x, const Beta& beta,
          const YVector& y) {
  static_assert(detail::is_matrix<Matrix> || detail::has_slices<Matrix>,
                "rowfold: A must be a CrsMatrix, a BsrMatrix or the result of rowfold::csr");
  rowfold::spmv(typename Matrix::execution_space(), mode, alpha, A, x, beta, y);
}

/// With a handle, which plans at its first use.
template <class ExecutionSpace, class Handle, class Alpha, class Matrix, class XVector, class Beta,
          class YVector>
void spmv(const ExecutionSpace& exec, Handle* handle, const char* mode, const Alpha& alpha,
          const Matrix& A, const XVector& x, const Beta& beta, const YVector& y) {
  const detail::Mode parsed = detail::check_call<ExecutionSpace>(mode, A, x, y);
  detail::HandleAccess::multiply(handle, exec, parsed, alpha, A, x, beta, y);
}

template <class Handle, class Alpha, class Matrix, class XVector, class Beta, class YVector>
void spmv(Handle* handle, const char* mode, const Alpha& alpha, const Matrix& A, const XVector& x,
          const Beta& beta, const YVector& y) {
  rowfold::spmv(typename Handle::ExecutionSpaceType(), handle, mode, alpha, A, x, beta, y);
}

}  // namespace rowfold
