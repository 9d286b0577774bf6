// A caller's matrix, entry by entry, with any blocks spelled out.
#pragma once

#include <rowfold/detail/matrix/csr_ref.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail {

template <class Matrix>
KOKKOS_FORCEINLINE_FUNCTION std::int64_t scalar_rows(const Matrix& A) {
  return A.rows * A.block;
}

/// How many entries lie before a row.
template <class Matrix>
KOKKOS_FORCEINLINE_FUNCTION std::int64_t entries_before(const Matrix& A, std::int64_t row) {
  const std::int64_t top = row / A.block, within = row % A.block;
  const std::int64_t rows_above = within > 0 ? within * A.row_length(top) : 0;
  return ((A.row_begin(top) - A.first) * A.block + rows_above) * A.block;
}

/// Calls `body(k, column, value)` for a row's kth entry, if it falls to that one of `parts`.
template <class Matrix, class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_each_entry(const Matrix& A, std::int64_t row, Body body,
                                                int part = 0, int parts = 1) {
  const int side = A.block;
  const std::int64_t begin = A.row_begin(row / side), length = A.row_length(row / side);
  if (side == 1) {
    for (std::int64_t k = part; k < length; k += parts)
      body(k, std::int64_t{A.column(begin + k)}, A.values(begin + k));
    return;
  }
  for (std::int64_t k = part; k < length * side; k += parts) {
    const std::int64_t position = begin + k / side, j = k % side;
    body(k, std::int64_t{A.column(position)} * side + j,
         A.values((position * side + row % side) * side + j));
  }
}

/// Repeated entries add up.
template <class Matrix>
KOKKOS_FUNCTION typename Matrix::Scalar diagonal_entry(const Matrix& A, std::int64_t row) {
  using Scalar = typename Matrix::Scalar;
  Scalar sum(0);
  for_each_entry(A, row, [&](std::int64_t, std::int64_t column, const Scalar& value) {
    if (column == row) sum += value;
  });
  return sum;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION double magnitude(const T& value) {
  if constexpr (is_complex<T>) {
    return hypot(double{value.real()}, double{value.imag()});
  } else {
    return fabs(static_cast<double>(value));
  }
}

}  // namespace rowfold::detail
