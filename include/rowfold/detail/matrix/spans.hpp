// Equal shares of a matrix's rows plus entries.
//
// List the entries in order, and put a mark after the last entry of each row, empty rows too. A
// span is a fixed number of items of that list, so neither long nor empty rows can make it slow.
// Its ends then move back to the start of their rows, unless a row is long enough to be worth
// sharing.
#pragma once

#include <rowfold/detail/core/scalars.hpp>
#include <rowfold/detail/matrix/csr_ref.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <type_traits>

namespace rowfold::detail {

/// A place in the list: the rows before `row` and the entries before `position` lie behind it.
struct alignas(16) Coordinate {
  std::int64_t row;
  std::int64_t position;
};

/// first_where, with each step of the search made by all lanes at once.
template <class Warp, class Predicate>
KOKKOS_FORCEINLINE_FUNCTION std::int64_t first_where(const Warp& warp, std::int64_t low,
                                                     std::int64_t high, Predicate reached) {
  while (low < high) {
    const std::int64_t stride = (high - low) / Warp::lanes + 1;
    const int short_of_it = count_bits(warp.ballot([&](int lane) {
      const std::int64_t probe = low + (lane + 1) * stride - 1;
      return probe < high && !reached(probe);
    }));
    low += short_of_it * stride;
    high = lesser(high, low + stride - 1);
  }
  return low;
}

/// Holds the number of any item. A GPU is much quicker with 32 bits.
template <class Graph>
using ItemOf = std::conditional_t<std::is_same_v<typename Graph::Offset, int> &&
                                      std::is_same_v<typename Graph::Index, int>,
                                  std::uint32_t, std::uint64_t>;

struct Spans {
  std::int64_t length;
  std::int64_t long_row;
  /// Counts one mark in 2^row_shift, for a kernel to which a row costs less than an entry.
  int row_shift = 0;

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t marks_before(std::int64_t row) const {
    return row >> row_shift;
  }

  KOKKOS_FUNCTION std::int64_t count(std::int64_t rows, std::int64_t nnz) const {
    return rows > 0 ? divide_up(marks_before(rows - 1) + 1 + nnz, length) : 0;
  }

  /// Where a span starts, which is where the one before it ends.
  template <class Graph>
  KOKKOS_FUNCTION Coordinate start(const Graph& A, std::int64_t span) const {
    const std::int64_t item = A.first + span * length;
    return settle(A, item, first_where(0, A.rows, Reaches<Graph>{*this, A, item}));
  }

  /// The same, or a little earlier if a line of y starts there. A line that two of a CPU's threads
  /// write moves between their caches in every product.
  template <class Graph>
  KOKKOS_FUNCTION Coordinate start_at_a_line(const Graph& A, std::int64_t span) const {
    constexpr int line_rows = 16, slack = 16;
    const Coordinate exact = start(A, span);
    if (exact.row == A.rows || cuts_a_row(A, exact)) return exact;
    const std::int64_t row = exact.row - exact.row % line_rows;
    const std::int64_t moved = A.first + span * length - (A.row_begin(row) + marks_before(row));
    return moved * slack < length ? Coordinate{row, A.row_begin(row)} : exact;
  }

  /// The same as `start` by a whole warp, if the span is known to start within rows [low, high].
  template <class Warp, class Graph>
  KOKKOS_FORCEINLINE_FUNCTION Coordinate start(const Warp& warp, const Graph& A, std::int64_t span,
                                               std::int64_t low, std::int64_t high) const {
    const std::int64_t item = A.first + span * length;
    return settle(A, item,
                  first_where(warp, low, lesser(high, A.rows), Reaches<Graph>{*this, A, item}));
  }

  /// Whether a span starts there. That takes two offsets, where to find the start takes many. Every
  /// warp asks, so this has no branch, and no wider numbers than it needs.
  template <class Graph>
  KOKKOS_FORCEINLINE_FUNCTION bool starts_at(const Graph& A, std::int64_t span,
                                             typename Graph::Index row,
                                             typename Graph::Offset position) const {
    using Item = ItemOf<Graph>;
    const bool last = row == static_cast<decltype(row)>(A.rows);
    const auto* offsets = A.row_map.data() + row;
    const Item begin = load(offsets[0]), end = load(offsets[last ? 0 : 1]);
    const Item item = Item(A.first) + Item(span) * Item(length), marks = row >> row_shift;
    const bool after_previous = (row == 0) | (begin + Item((row - 1) >> row_shift) < item);
    const bool reached = last | (end + marks >= item);
    const bool cut = (static_cast<std::int64_t>(end - begin) > long_row) & (begin + marks < item);
    return after_previous & reached &
           (Item(position) == (cut ? lesser<Item>(item - marks, end - 1) : begin));
  }

  /// The span that holds the first entry of a long row, or its mark, given its begin or its end.
  template <class Graph>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t holding(const Graph& A, std::int64_t row,
                                                    std::int64_t position) const {
    return static_cast<std::uint32_t>(ItemOf<Graph>(position - A.first + marks_before(row)) /
                                      ItemOf<Graph>(length));
  }

  template <class Graph>
  KOKKOS_FORCEINLINE_FUNCTION static bool cuts_a_row(const Graph& A, Coordinate boundary) {
    return boundary.position > A.row_begin(boundary.row);
  }

 private:
  template <class Graph>
  struct Reaches {
    const Spans& spans;
    const Graph& A;
    std::int64_t item;
    KOKKOS_FORCEINLINE_FUNCTION bool operator()(std::int64_t row) const {
      return A.row_end(row) + spans.marks_before(row) >= item;
    }
  };

  template <class Graph>
  KOKKOS_FORCEINLINE_FUNCTION Coordinate settle(const Graph& A, std::int64_t item,
                                                std::int64_t row) const {
    const std::int64_t begin = A.row_begin(row);
    if (row == A.rows || A.row_length(row) <= long_row) return {row, begin};
    // A row's last entry stays with its mark.
    return {row, greater(lesser(item - marks_before(row), A.row_end(row) - 1), begin)};
  }
};

struct SpanEnds {
  Coordinate from, to;
};

template <class Warp, class Graph>
KOKKOS_FORCEINLINE_FUNCTION SpanEnds find_span(const Warp& warp, const Graph& A, const Spans& spans,
                                               std::int64_t span) {
  const Coordinate from = spans.start(warp, A, span, 0, A.rows);
  const std::int64_t most_rows = (spans.length + 1) << spans.row_shift;
  return {from, spans.start(warp, A, span + 1, from.row, from.row + most_rows)};
}

}  // namespace rowfold::detail
