// Orders the rows within each window: longest first, and rows of one length in their own order, so
// that a block's rows stay together.
#pragma once

#include <rowfold/detail/core/formats.hpp>
#include <rowfold/detail/parallel/launch.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>

namespace rowfold::detail {

/// A GPU's thread counts the rows that go before its own.
template <class Graph, class Sliced>
struct RankRows {
  Graph A;
  Sliced pattern;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const std::int64_t first = row - row % sort_window;
    std::int64_t place = row;
    if (row < A.rows) {
      const std::int64_t own = A.row_length(row);
      const std::int64_t end = lesser(first + sort_window, A.rows);
      place = first;
      for (std::int64_t other = first; other < end; ++other) {
        place += A.row_length(other) + (other < row ? 1 : 0) > own ? 1 : 0;
      }
    }
    pattern.order(place) = static_cast<std::uint8_t>(row - first);
  }
};

/// A CPU's thread sorts a whole window. Short rows have few lengths, and are counted into place.
template <class Graph, class Sliced>
struct SortWindows {
  Graph A;
  Sliced pattern;

  void operator()(std::int64_t window) const {
    const std::int64_t first = window * sort_window;
    const auto count =
        static_cast<int>(lesser<std::int64_t>(pattern.order.size() - first, sort_window));
    const auto length = [&](int k) { return first + k < A.rows ? A.row_length(first + k) : 0; };
    constexpr int long_row = 127;
    const auto bin = [&](int k) { return long_row - lesser<std::int64_t>(length(k), long_row); };

    int places[long_row + 2] = {};
    for (int k = 0; k < count; ++k) ++places[bin(k) + 1];
    std::partial_sum(places, places + long_row + 1, places);
    std::uint8_t* order = &pattern.order(first);
    for (int k = 0; k < count; ++k) order[places[bin(k)]++] = static_cast<std::uint8_t>(k);
    std::stable_sort(order, order + places[0], [&](int a, int b) { return length(a) > length(b); });
  }
};

template <class Exec, class Graph, class Sliced>
void sort_rows_in_windows(const Exec& exec, const Graph& A, const Sliced& pattern) {
  const char* label = "rowfold::slices::sort_rows";
  const std::int64_t places = pattern.order.size();
  if constexpr (Backend<Exec>::gpu) {
    for_each_index(label, exec, places, RankRows<Graph, Sliced>{A, pattern});
  } else {
    for_each_index(label, exec, divide_up(places, sort_window),
                   SortWindows<Graph, Sliced>{A, pattern});
  }
}

}  // namespace rowfold::detail
