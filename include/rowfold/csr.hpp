// A sparse matrix made of three plain Views, for callers without Kokkos Kernels.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold {

/// A matrix in compressed sparse row form. Its members are spelled as KokkosSparse::CrsMatrix
/// spells them, so that code written for one takes the other.
template <class RowMap, class Entries, class Values>
class Csr {
 public:
  using value_type = typename Values::value_type;
  using ordinal_type = typename Entries::non_const_value_type;
  using size_type = typename RowMap::non_const_value_type;
  using device_type = typename Values::device_type;
  using execution_space = typename Values::execution_space;
  using memory_space = typename Values::memory_space;

  struct Graph {
    RowMap row_map;   ///< Row r holds positions row_map(r) up to row_map(r + 1).
    Entries entries;  ///< The column at each position, from 0. Any order; repeats add up.
  };

  Graph graph;
  Values values;

  Csr() = default;
  Csr(std::int64_t rows, std::int64_t cols, const RowMap& row_map, const Entries& entries,
      const Values& entry_values)
      : graph{row_map, entries}, values(entry_values), rows_(rows), cols_(cols) {}

  KOKKOS_FUNCTION std::int64_t numRows() const { return rows_; }
  KOKKOS_FUNCTION std::int64_t numCols() const { return cols_; }
  KOKKOS_FUNCTION std::int64_t nnz() const {
    return static_cast<std::int64_t>(graph.entries.extent(0));
  }

 private:
  std::int64_t rows_ = 0;
  std::int64_t cols_ = 0;
};

/// Wraps the Views in a Csr<RowMap, Entries, Values>, without copying them.
template <class RowMap, class Entries, class Values>
auto csr(std::int64_t rows, std::int64_t cols, const RowMap& row_map, const Entries& entries,
         const Values& values) {
  constexpr bool are_views = Kokkos::is_view<RowMap>::value && Kokkos::is_view<Entries>::value &&
                             Kokkos::is_view<Values>::value;
  static_assert(are_views, "rowfold::csr: row_map, entries and values must be Kokkos::Views");
  if constexpr (are_views)
    return Csr<RowMap, Entries, Values>(rows, cols, row_map, entries, values);
}

}  // namespace rowfold
