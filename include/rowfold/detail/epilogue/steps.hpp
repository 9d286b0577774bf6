// What solvers do with a row of A * x. A step takes the row's sum, and writes the row of y.
#pragma once

#include <rowfold/detail/backend/memory.hpp>
#include <rowfold/detail/core/scalars.hpp>
#include <rowfold/detail/matrix/operands.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail {

enum class StepKind {
  none,       ///< y = alpha * A * x + beta * y
  residual,   ///< y = b - A * x
  jacobi,     ///< y = x + weight * D^-1 * (b - A * x)
  chebyshev,  ///< w = weight * D^-1 * (b - A * x) + momentum * w, and y = x + w
};

/// Two ways to an element. With the second a compiler can vectorise a sweep.
struct AnyStride {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T& at(const Strided<T>& view, std::int64_t row, int vector) {
    return view(row, vector);
  }
};
struct UnitStride {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T& at(const Strided<T>& view, std::int64_t row, int vector) {
    return view.data[vector * view.vector_stride + row];
  }
};

/// One type for all kinds, so that a kernel is compiled once for them.
template <class Y, class Diagonal = Y>
struct Step {
  StepKind kind = StepKind::none;
  Strided<const Y> b = {};
  Strided<const Diagonal> inverse_diagonal = {};
  Strided<Y> w = {};
  Y weight = Y(0);
  Y momentum = Y(0);  ///< Zero overwrites w, even a NaN.

  KOKKOS_FORCEINLINE_FUNCTION bool idle() const { return kind == StepKind::none; }

  Step from(int vector) const {
    return {kind, b.from(0, vector), inverse_diagonal, w.from(0, vector), weight, momentum};
  }

  template <class Ops>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Ops& ops, std::int64_t row, int vector,
                                              const Y& sum) const {
    if (kind == StepKind::residual) return take<StepKind::residual>(ops, row, vector, sum);
    if (kind == StepKind::jacobi) return take<StepKind::jacobi>(ops, row, vector, sum);
    take<StepKind::chebyshev>(ops, row, vector, sum);
  }

  template <StepKind known, class Way = AnyStride, class Ops>
  KOKKOS_FORCEINLINE_FUNCTION void take(const Ops& ops, std::int64_t row, int vector,
                                        const Y& sum) const {
    Y result = load(Way::at(b, row, vector)) - sum;
    if constexpr (known != StepKind::residual) {
      const Y start = load(Way::at(ops.x, row, vector));
      Y update = weight * multiply<Y>(load(Way::at(inverse_diagonal, row, 0)), result);
      if constexpr (known == StepKind::chebyshev) {
        if (!is_zero(momentum)) update += momentum * Way::at(w, row, vector);
        Way::at(w, row, vector) = update;
      }
      result = start + update;
    }
    Way::at(ops.y, row, vector) = result;
  }
};

/// y = A * x, and the dot product of z and y. z may be y itself.
template <class Y>
struct Dot {
  using Sum = Widened<Y>;

  Strided<const Y> z;
  Sum* parts = nullptr;  ///< Each task of a launch leaves its share of the dot product here,
  Sum* tally = nullptr;  ///< and adds it up here.

  KOKKOS_FORCEINLINE_FUNCTION bool idle() const { return false; }

  template <class Ops>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Ops& ops, std::int64_t row, int,
                                              const Y& sum) const {
    ops.y(row, 0) = sum;
    *tally += term(row, sum);
  }

  template <class Way = AnyStride>
  KOKKOS_FORCEINLINE_FUNCTION Sum term(std::int64_t row, const Y& sum) const {
    return multiply<Sum>(conjugate_if(true, Way::at(z, row, 0)), sum);
  }
};

}  // namespace rowfold::detail
