// The edge of the API: checks a product's arguments and turns them into Operands.
#pragma once

#include <rowfold/detail/api/types.hpp>
#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/epilogue/fused.hpp>
#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/matrix/operands.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail {

template <class View>
Footprint footprint(const View& view) {
  const auto bytes = static_cast<std::int64_t>(sizeof(typename View::value_type));
  const auto rows = static_cast<std::int64_t>(view.extent(0));
  const std::int64_t row_stride = rows > 1 ? static_cast<std::int64_t>(view.stride(0)) : 1;
  Footprint result{view.data(), bytes, rows, row_stride * bytes, 1, 0};
  if constexpr (rank_of<View> == 2) {
    result.columns = static_cast<std::int64_t>(view.extent(1));
    result.column_stride = static_cast<std::int64_t>(view.stride(1)) * bytes;
  }
  return result;
}

template <class T, class View>
Strided<T> strided(const View& view) {
  const Footprint shape = footprint(view);
  return {view.data(), shape.column_stride / shape.element_bytes,
          static_cast<int>(shape.row_stride)};
}

template <class Matrix, class XView, class YView>
Mode check_call(const char* mode_name, const Matrix& A, const XView& x, const YView& y) {
  const Mode mode = parse_mode(mode_name);
  const Extents extents = extents_of(A);
  check_vectors(mode, extents.rows * extents.block, extents.cols * extents.block, footprint(x),
                footprint(y));
  return mode;
}

template <class Y, class Given>
Y coefficient(const Given& given) {
  if constexpr (is_std_complex<Given>) {
    return to_precision_of<Y>(Kokkos::complex<typename Given::value_type>(given));
  } else {
    return Y(to_precision_of<Y>(given));
  }
}

template <class Alpha, class XView, class Beta, class YView>
One<ScalarOf<XView>, ScalarOf<YView>> operands_of(Mode mode, const Alpha& alpha, const XView& x,
                                                  const Beta& beta, const YView& y) {
  using Y = ScalarOf<YView>;
  const Footprint shape = footprint(y);
  return {strided<const ScalarOf<XView>>(x),
          strided<Y>(y),
          shape.rows,
          coefficient<Y>(alpha),
          coefficient<Y>(beta),
          static_cast<int>(shape.columns),
          mode.conjugated};
}

/// Hands `body` the operands in the form that an engine takes: a One or a Many.
template <class YView, class X, class Y, class Body>
void with_width(const One<X, Y>& ops, Body body) {
  if constexpr (rank_of<YView> == 2) {
    if (ops.count != 1) return body(Many<X, Y>{ops.template part<max_width>(0, ops.count), {}});
  }
  body(ops);
}

}  // namespace rowfold::detail
