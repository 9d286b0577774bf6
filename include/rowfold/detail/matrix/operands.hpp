// Everything in y = alpha * A * x + beta * y but A, reduced to pointers and strides.
#pragma once

#include <rowfold/detail/backend/memory.hpp>
#include <rowfold/detail/core/scalars.hpp>
#include <rowfold/detail/parallel/launch.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>
#include <type_traits>

namespace rowfold::detail {

/// The most vectors whose sums one thread holds at a time.
inline constexpr int max_width = 8;

template <class T>
struct Strided {
  T* data;
  std::int64_t vector_stride;
  /// In bytes and in 32 bits, so that a GPU finds an element with one instruction.
  int row_bytes;

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(std::int64_t row, int vector) const {
    using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
    return *reinterpret_cast<T*>(reinterpret_cast<Byte*>(data + vector * vector_stride) +
                                 row * row_bytes);
  }

  KOKKOS_FORCEINLINE_FUNCTION Strided from(std::int64_t row, std::int64_t vector) const {
    T* start = data + (vector * vector_stride + row * row_bytes / static_cast<int>(sizeof(T)));
    return {start, vector_stride, row_bytes};
  }

  bool contiguous() const { return row_bytes == static_cast<int>(sizeof(T)); }
};

/// `count` vectors, of which a pass of a kernel takes up to `Width` unless it says otherwise. With
/// a width of 1, loops over the vectors compile to nothing.
template <class XType, class YType, int Width>
struct Operands {
  using X = XType;
  using Y = YType;
  static constexpr int width = Width;

  Strided<const X> x;
  Strided<Y> y;
  std::int64_t y_rows;
  Y alpha;
  Y beta;
  int count;
  bool conjugated;

  bool empty() const { return y_rows == 0 || count == 0; }
  /// Whether beta is one.
  bool keeps_y() const { return is_zero(Y(beta - Y(1))); }
  /// Whether the vectors' elements of one row lie together in x, as in LayoutRight.
  bool interleaved() const {
    return count > 1 && x.vector_stride * static_cast<int>(sizeof(X)) < x.row_bytes;
  }

  KOKKOS_FORCEINLINE_FUNCTION int vectors() const { return Width == 1 ? 1 : count; }

  /// Unrolled, so that an array indexed by vector can stay in registers.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_vector(Body body) const {
    ROWFOLD_UNROLL
    for (int vector = 0; vector < Width; ++vector) {
      if (vector < vectors()) body(vector);
    }
  }

  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION X gather(Index column, int vector) const {
    return load(ahead_of(x.data + vector * x.vector_stride, column, x.row_bytes));
  }

  template <class Scalar>
  KOKKOS_FORCEINLINE_FUNCTION Y times(const Scalar& a, const X& factor) const {
    return multiply<Y>(conjugate_if(conjugated, a), factor);
  }

  template <class Scalar, class Index>
  KOKKOS_FORCEINLINE_FUNCTION Y term(const Scalar& a, Index column, int vector) const {
    return times(a, gather(column, vector));
  }

  /// Ends a row. A beta of zero overwrites y, even a NaN.
  KOKKOS_FORCEINLINE_FUNCTION void finish(std::int64_t row, int vector, const Y& sum) const {
    Y& target = y(row, vector);
    target = is_zero(beta) ? Y(alpha * sum) : Y(alpha * sum + beta * target);
  }

  KOKKOS_FORCEINLINE_FUNCTION void scale(std::int64_t row, int vector) const {
    Y& target = y(row, vector);
    target = is_zero(beta) ? Y(0) : Y(beta * target);
  }

  KOKKOS_FORCEINLINE_FUNCTION void scale(std::int64_t row) const {
    for (int vector = 0; vector < vectors(); ++vector) scale(row, vector);
  }

  /// Adds a part of a row's sum to a y that has been scaled.
  KOKKOS_FORCEINLINE_FUNCTION void add(std::int64_t row, int vector, const Y& part) const {
    add_atomically(y(row, vector), Y(alpha * part));
  }

  /// `length` of the vectors, from number `first` on.
  template <int NewWidth>
  Operands<X, Y, NewWidth> part(int first, int length) const {
    return {x.from(0, first), y.from(0, first), y_rows, alpha, beta, length, conjugated};
  }
  Operands<X, Y, 1> one(int vector) const { return part<1>(vector, 1); }
};

template <class X, class Y>
using One = Operands<X, Y, 1>;

template <class Ops>
struct ScaleKernel {
  Ops ops;
  KOKKOS_FUNCTION void operator()(std::int64_t row) const { ops.scale(row); }
};

/// Neighbouring threads take neighbouring vectors.
template <class Ops>
struct ScaleInterleavedKernel {
  Ops ops;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { ops.scale(i / ops.count, i % ops.count); }
};

/// y = beta * y
template <class Exec, class Ops>
void scale(const Exec& exec, const Ops& ops) {
  static const std::string label = "rowfold::scale";
  if (ops.keeps_y()) return;
  if constexpr (Backend<Exec>::gpu && Ops::width > 1) {
    if (ops.interleaved()) {
      return for_each_index(label, exec, ops.y_rows * ops.count, ScaleInterleavedKernel<Ops>{ops});
    }
  }
  for_each_index(label, exec, ops.y_rows, ScaleKernel<Ops>{ops});
}

}  // namespace rowfold::detail
