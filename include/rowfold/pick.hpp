// The selector's choice for a matrix, without building it.
#pragma once

#include <rowfold/detail/api/call.hpp>
#include <rowfold/detail/engines.hpp>
#include <rowfold/detail/plan/problem.hpp>
#include <rowfold/options.hpp>

namespace rowfold {

/// What a Plan with these options would choose for that mode, why, and the most memory it would
/// keep. Reads A's pattern once, and waits for that. Throws what the Plan would. Times nothing,
/// even with options.tune.
template <class ExecutionSpace, class Matrix>
Decision pick(const ExecutionSpace& exec, const Matrix& A, const Options& options = {},
              const char* mode = "N") {
  Decision decision;
  if constexpr (detail::takes_matrix_on<ExecutionSpace, Matrix>()) {
    const auto use =
        detail::plain_use<detail::CsrRefOf<Matrix>>(detail::parse_mode(mode).transposed);
    decision =
        detail::EngineOf<ExecutionSpace, Matrix>::pick(exec, detail::reference_to(A), options, use);
  }
  return decision;
}

/// The same for vectors of the number, layout and types of x and y, whose values it does not read.
template <class ExecutionSpace, class Matrix, class XVector, class YVector>
Decision pick(const ExecutionSpace& exec, const Matrix& A, const Options& options, const char* mode,
              const XVector& x, const YVector& y) {
  Decision decision;
  if constexpr (detail::takes_product<ExecutionSpace, Matrix, XVector, YVector>()) {
    const detail::Mode parsed = detail::check_call(mode, A, x, y);
    const auto use = detail::use_of<detail::CsrRefOf<Matrix>>(
        parsed.transposed, detail::operands_of(parsed, 1, x, 0, y));
    decision =
        detail::EngineOf<ExecutionSpace, Matrix>::pick(exec, detail::reference_to(A), options, use);
  }
  return decision;
}

}  // namespace rowfold
