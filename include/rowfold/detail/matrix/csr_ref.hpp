// A matrix as kernels see it, whatever class and View types the caller keeps it in.
#pragma once

#include <rowfold/detail/backend/memory.hpp>
#include <rowfold/detail/core/arguments.hpp>
#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/core/storage.hpp>
#include <rowfold/detail/parallel/launch.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <limits>
#include <type_traits>

namespace rowfold::detail {

/// The first i in [low, high) for which `reached(i)` holds, or else `high`.
template <class Predicate>
KOKKOS_FORCEINLINE_FUNCTION std::int64_t first_where(std::int64_t low, std::int64_t high,
                                                     Predicate reached) {
  while (low < high) {
    const std::int64_t middle = low + (high - low) / 2;
    if (reached(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

/// The last of `count` places from `first` on at which `holds`, or else `first`. Unlike first_where
/// it has no branch to mispredict, and can work in 32 bits, which saves a GPU instructions.
template <class Index, class Predicate>
KOKKOS_FORCEINLINE_FUNCTION Index last_where(Index first, Index count, Predicate holds) {
  for (Index half = count >> 1; half > 0; count -= half, half = count >> 1) {
    first += holds(first + half) ? half : 0;
  }
  return first;
}

/// Golden-ratio steps cover a range evenly, and fall in with no period of the matrix.
KOKKOS_INLINE_FUNCTION std::int64_t spread_over(std::int64_t range, std::int64_t sample) {
  const std::uint32_t fraction = static_cast<std::uint32_t>(sample + 1) * 0x9E3779B9U;
  return static_cast<std::int64_t>(static_cast<double>(range) * fraction * 0x1p-32);
}

template <class OrdinalType, class OffsetType>
struct Pattern {
  using Ordinal = OrdinalType;
  using Offset = OffsetType;
  /// A signed type that holds any row or column number.
  using Index = std::conditional_t<std::is_signed_v<Ordinal> && sizeof(Ordinal) <= sizeof(int), int,
                                   std::int64_t>;

  std::int64_t rows = 0;
  std::int64_t cols = 0;
  /// The rows lie within these positions. A block of rows of a larger matrix starts past zero.
  std::int64_t first = 0;
  std::int64_t last = 0;
  Array<const Offset> row_map;
  Array<const Ordinal> entries;

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t nnz() const { return last - first; }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t row_begin(std::int64_t row) const {
    return static_cast<std::int64_t>(load(row_map(row)));
  }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t row_end(std::int64_t row) const {
    return row_begin(row + 1);
  }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t row_length(std::int64_t row) const {
    return row_end(row) - row_begin(row);
  }
  KOKKOS_FORCEINLINE_FUNCTION Index column(std::int64_t position) const {
    return static_cast<Index>(load(entries(position)));
  }
  KOKKOS_FUNCTION std::int64_t row_of(std::int64_t position) const {
    return first_where(0, rows, [&](std::int64_t row) { return row_end(row) > position; });
  }
};

template <class ScalarType, class Ordinal, class Offset>
struct CsrRef : Pattern<Ordinal, Offset> {
  using Scalar = ScalarType;
  using Graph = Pattern<Ordinal, Offset>;

  Array<const Scalar> values;
  /// Where each entry's value is, if not at its own position: a transpose reads A's values so.
  Array<const Offset> sources;
  /// The side of the square block of values that each entry of a BsrMatrix stands for.
  int block = 1;
  /// A plan's copy of 64-bit entries, or null.
  const int* int_entries = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION const Graph& graph() const { return *this; }
  KOKKOS_FORCEINLINE_FUNCTION bool permuted() const { return sources.data() != nullptr; }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t source(std::int64_t position) const {
    return permuted() ? static_cast<std::int64_t>(load(sources(position))) : position;
  }
  KOKKOS_FORCEINLINE_FUNCTION Scalar value(std::int64_t position) const {
    return load(values(source(position)));
  }

  /// The same entries and values, at positions that count from `first`. It has no offsets.
  CsrRef from_first() const {
    const auto rest = [&](const auto& array) {
      const std::int64_t length = array.size();
      return std::decay_t<decltype(array)>(array.data() + this->first, length - this->first);
    };
    const Graph shifted{this->rows, this->cols, 0, this->nnz(), {}, rest(this->entries)};
    const int* ints = int_entries != nullptr ? int_entries + this->first : nullptr;
    if (permuted()) return {shifted, values, rest(sources), block, ints};
    return {shifted, rest(values), {}, block, ints};
  }

  /// Calls `body(value_at)`. Unlike `value`, `value_at(position)` has no branch to slow a loop.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void with_values(Body body) const {
    if (permuted()) {
      body([&](std::int64_t position) { return load(values(load(sources(position)))); });
    } else {
      body([&](std::int64_t position) { return load(values(position)); });
    }
  }
};

/// Narrows A's positions to those that its rows use, if the host can read them and they are sound.
template <class Exec, class Matrix>
Matrix trimmed_if_host(Matrix A) {
  if (Backend<Exec>::gpu || A.rows == 0 || A.row_map.size() == 0) return A;
  const std::int64_t first = A.row_begin(0), last = A.row_begin(A.rows);
  if (A.first <= first && first <= last && last <= A.last) {
    A.first = first;
    A.last = last;
  }
  return A;
}

/// Whether a CPU's vector routines are compiled for a matrix of Scalar and vectors of Y.
template <class Scalar, class Y>
inline constexpr bool has_vector_scalars = std::is_same_v<Scalar, float>
                                               ? std::is_same_v<Y, float> ||
                                                     std::is_same_v<Y, double>
                                               : std::is_same_v<Scalar, Y> &&
                                                     (std::is_same_v<Y, double> ||
                                                      std::is_same_v<Y, Kokkos::complex<double>>);

template <class Matrix>
inline constexpr bool has_wide_columns = sizeof(typename Matrix::Ordinal) == 8;

template <class Matrix, class X, class Y>
inline constexpr bool has_vector_code =
    sizeof(typename Matrix::Offset) >= 4 &&
    has_vector_scalars<typename Matrix::Scalar, Y>&& std::is_same_v<X, Y> &&
    (std::is_same_v<typename Matrix::Ordinal, int> || has_wide_columns<Matrix>);

/// Whether an int can number the rows and columns of a matrix, or of its statistics.
template <class Sized>
bool fits_int(const Sized& A) {
  return greater(A.rows, A.cols) <= std::numeric_limits<int>::max();
}

/// Searches once for a run of entries, and walks on from there.
template <class Graph, class Row, std::int64_t Run>
struct ListRows {
  Graph A;
  Array<Row> rows;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const std::int64_t end = lesser((index + 1) * Run, A.nnz());
    std::int64_t row = A.row_of(A.first + index * Run);
    for (std::int64_t entry = index * Run; entry < end; ++entry) {
      while (Run > 1 && A.row_end(row) <= A.first + entry) ++row;
      rows(entry) = static_cast<Row>(row);
    }
  }
};

/// Writes the row of each entry, the first entry's at index 0.
template <class Exec, class Graph, class Row>
void list_rows(const Exec& exec, const Graph& A, Array<Row> rows) {
  constexpr std::int64_t run = Backend<Exec>::gpu ? 1 : 1024;
  for_each_index("rowfold::list_rows", exec, divide_up(A.nnz(), run),
                 ListRows<Graph, Row, run>{A, rows});
}

template <class Matrix, class = void>
inline constexpr bool is_matrix = false;
template <class Matrix>
inline constexpr bool is_matrix<Matrix, std::void_t<decltype(std::declval<Matrix>().graph.row_map),
                                                    decltype(std::declval<Matrix>().graph.entries),
                                                    decltype(std::declval<Matrix>().values),
                                                    decltype(std::declval<Matrix>().numCols())>> =
    true;

template <class Matrix, class = void>
inline constexpr bool has_blocks = false;
template <class Matrix>
inline constexpr bool has_blocks<Matrix, std::void_t<decltype(std::declval<Matrix>().blockDim())>> =
    true;

template <class Matrix, class = void>
inline constexpr bool has_slices = false;
template <class Matrix>
inline constexpr bool has_slices<Matrix, std::void_t<decltype(Matrix::slice_offsets)>> = true;

template <class Matrix>
using CsrRefOf = CsrRef<typename decltype(Matrix::values)::non_const_value_type,
                        typename decltype(Matrix::graph.entries)::non_const_value_type,
                        typename decltype(Matrix::graph.row_map)::non_const_value_type>;

template <class Matrix>
Extents extents_of(const Matrix& A) {
  const auto length = [](const auto& view) { return static_cast<std::int64_t>(view.extent(0)); };
  const auto contiguous = [](const auto& view) {
    return view.extent(0) <= 1 || view.stride(0) == 1;
  };
  std::int64_t block = 1;
  if constexpr (has_blocks<Matrix>) block = A.blockDim();
  return {static_cast<std::int64_t>(A.numRows()),
          static_cast<std::int64_t>(A.numCols()),
          block,
          length(A.graph.row_map),
          length(A.graph.entries),
          length(A.values),
          std::numeric_limits<typename CsrRefOf<Matrix>::Ordinal>::max(),
          contiguous(A.graph.row_map) && contiguous(A.graph.entries) && contiguous(A.values)};
}

/// Checks A's extents, but reads none of its data.
template <class Matrix>
CsrRefOf<Matrix> reference_to(const Matrix& A) {
  const Extents extents = extents_of(A);
  check_extents(extents);
  CsrRefOf<Matrix> ref;
  ref.rows = extents.rows;
  ref.cols = extents.cols;
  ref.last = extents.rows > 0 ? extents.entries : 0;
  ref.row_map = decltype(ref.row_map)(A.graph.row_map.data(), extents.row_map);
  ref.entries = decltype(ref.entries)(A.graph.entries.data(), extents.entries);
  ref.values = decltype(ref.values)(A.values.data(), extents.values);
  ref.block = static_cast<int>(extents.block);
  return ref;
}

/// A matrix without entries may have no row_map either. Code that reads offsets then sees no rows.
template <class Ref>
Ref with_readable_rows(Ref A) {
  if (A.row_map.size() == 0) A.rows = 0;
  return A;
}

}  // namespace rowfold::detail
