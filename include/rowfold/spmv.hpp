// y = alpha * op(A) * x + beta * y, with the arguments of KokkosSparse::spmv.
//
// The mode is "N" for A, "C" for its conjugate, "T" for its transpose or "H" for both. Calls are
// asynchronous. This header also brings in Plan, SPMVHandle, pick, kernels, csr and the version.
#pragma once

#include <rowfold/csr.hpp>
#include <rowfold/detail/api/call.hpp>
#include <rowfold/detail/engines.hpp>
#include <rowfold/handle.hpp>
#include <rowfold/kernels.hpp>
#include <rowfold/options.hpp>
#include <rowfold/pick.hpp>
#include <rowfold/plan.hpp>
#include <rowfold/version.hpp>

#include <Kokkos_Core.hpp>

#include <type_traits>

namespace rowfold {

/// Without a handle: no analysis, allocation or fence. A's pattern is trusted.
template <class ExecutionSpace, class Alpha, class Matrix, class XVector, class Beta, class YVector,
          class = std::enable_if_t<!std::is_pointer_v<ExecutionSpace>>>
void spmv(const ExecutionSpace& exec, const char* mode, const Alpha& alpha, const Matrix& A,
          const XVector& x, const Beta& beta, const YVector& y) {
  if constexpr (detail::takes_product<ExecutionSpace, Matrix, XVector, YVector, Alpha, Beta>()) {
    const detail::Mode parsed = detail::check_call(mode, A, x, y);
    const auto ref = detail::reference_to(A);
    using Engine = detail::EngineOf<ExecutionSpace, Matrix>;
    detail::with_width<YVector>(
        detail::operands_of(parsed, alpha, x, beta, y),
        [&](const auto& ops) { Engine::multiply_unplanned(exec, parsed.transposed, ref, ops); });
  }
}

template <class Alpha, class Matrix, class XVector, class Beta, class YVector>
void spmv(const char* mode, const Alpha& alpha, const Matrix& A, const XVector& x, const Beta& beta,
          const YVector& y) {
  if constexpr (detail::takes_matrix<Matrix>()) {
    rowfold::spmv(typename Matrix::execution_space(), mode, alpha, A, x, beta, y);
  }
}

/// With a handle, which plans at its first use.
template <class ExecutionSpace, class Handle, class Alpha, class Matrix, class XVector, class Beta,
          class YVector>
void spmv(const ExecutionSpace& exec, Handle* handle, const char* mode, const Alpha& alpha,
          const Matrix& A, const XVector& x, const Beta& beta, const YVector& y) {
  if constexpr (detail::takes_product_with<ExecutionSpace, Handle, Matrix, XVector, YVector, Alpha,
                                           Beta>()) {
    const detail::Mode parsed = detail::check_call(mode, A, x, y);
    detail::HandleAccess::multiply(handle, exec, parsed, alpha, A, x, beta, y);
  }
}

template <class Handle, class Alpha, class Matrix, class XVector, class Beta, class YVector>
void spmv(Handle* handle, const char* mode, const Alpha& alpha, const Matrix& A, const XVector& x,
          const Beta& beta, const YVector& y) {
  if constexpr (detail::takes_handle<Handle>()) {
    rowfold::spmv(typename Handle::ExecutionSpaceType(), handle, mode, alpha, A, x, beta, y);
  }
}

/// Any other arguments end here, and not in a list of why each form above does not fit.
template <class Call = void>
void spmv(detail::AnyArgument = {}, detail::AnyArgument = {}, detail::AnyArgument = {},
          detail::AnyArgument = {}, detail::AnyArgument = {}, detail::AnyArgument = {},
          detail::AnyArgument = {}, detail::AnyArgument = {}, detail::AnyArgument = {}) {
  static_assert(detail::allowed<Call>,
                "rowfold: the call is spmv([exec,] [&handle,] mode, alpha, A, x, beta, y), with a "
                "C string as the mode");
}

}  // namespace rowfold
