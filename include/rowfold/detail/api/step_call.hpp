// The edge of the API for solver steps: checks their vectors, and reduces them to pointers.
#pragma once

#include <rowfold/detail/api/call.hpp>
#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/epilogue/second_pass.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <type_traits>

namespace rowfold::detail {

template <class View>
Strided<const ScalarOf<View>> read_only(const View& view) {
  return strided<const ScalarOf<View>>(view);
}

/// r may be b itself.
template <class Matrix, class B, class X, class R>
auto residual_step(const Matrix& A, const B& b, const X& x, const R& r) {
  check_step("residual", extents_of(A),
             {{"x", Role::factor, footprint(x)},
              {"b", Role::input_or_output, footprint(b)},
              {"r", Role::output, footprint(r)}});
  return SolverStep<ScalarOf<R>>{StepKind::residual, read_only(b)};
}

template <class Y, class Weight, class Diagonal, class B>
SolverStep<Y, ScalarOf<Diagonal>> smoother(StepKind kind, const Weight& weight,
                                           const Diagonal& inverse_diagonal, const B& b) {
  return {kind, read_only(b), read_only(inverse_diagonal), {}, coefficient<Y>(weight)};
}

template <class Matrix, class Omega, class Diagonal, class B, class X, class Next>
auto jacobi_step(const Matrix& A, const Omega& omega, const Diagonal& inverse_diagonal, const B& b,
                 const X& x, const Next& x_next) {
  check_step("jacobi_step", extents_of(A),
             {{"x", Role::factor, footprint(x)},
              {"inverse_diagonal", Role::diagonal, footprint(inverse_diagonal)},
              {"b", Role::input, footprint(b)},
              {"x_next", Role::output, footprint(x_next)}});
  return smoother<ScalarOf<Next>>(StepKind::jacobi, omega, inverse_diagonal, b);
}

template <class Matrix, class Alpha, class Diagonal, class B, class X, class Beta, class W,
          class Next>
auto chebyshev_step(const Matrix& A, const Alpha& alpha, const Diagonal& inverse_diagonal,
                    const B& b, const X& x, const Beta& beta, const W& w, const Next& x_next) {
  using Y = ScalarOf<Next>;
  check_step("chebyshev_step", extents_of(A),
             {{"x", Role::factor, footprint(x)},
              {"inverse_diagonal", Role::diagonal, footprint(inverse_diagonal)},
              {"b", Role::input, footprint(b)},
              {"w", Role::output, footprint(w)},
              {"x_next", Role::output, footprint(x_next)}});
  auto step = smoother<Y>(StepKind::chebyshev, alpha, inverse_diagonal, b);
  step.w = strided<Y>(w);
  step.momentum = coefficient<Y>(beta);
  return step;
}

template <class Matrix, class X, class Y, class Z>
auto dot_step(const Matrix& A, const X& x, const Y& y, const Z& z) {
  check_step("apply_dot", extents_of(A),
             {{"x", Role::factor, footprint(x)},
              {"y", Role::output, footprint(y)},
              {"z", Role::input_or_output, footprint(z)}});
  return OneDot<ScalarOf<Y>>{operands_of({}, 1, x, 0, y), {read_only(z)}};
}

template <class Y, class Result>
DotResult<Y> dot_result(Result& result) {
  if constexpr (Kokkos::is_view<std::remove_const_t<Result>>::value) {
    return {result.data(), true};
  } else {
    return {&result, false};
  }
}

/// Hands `body` the operands of the step, as a OneStep or a Many. y is what the step writes.
template <class XView, class YView, class Y, class Diagonal, class Body>
void with_step(const XView& x, const YView& y, const SolverStep<Y, Diagonal>& step, Body body) {
  const One<Y, Y> ops = operands_of({}, 1, x, 0, y);
  if constexpr (rank_of<YView> == 2) {
    if (ops.count != 1) {
      return body(Many<Y, Y, Diagonal>{ops.template part<max_width>(0, ops.count), step});
    }
  }
  body(OneStep<Y, Diagonal>{ops, step});
}

}  // namespace rowfold::detail
