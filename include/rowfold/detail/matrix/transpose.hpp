// The transpose of a pattern, with a map to the values it came from. Its rows are in column order,
// so products with it give the same bits on every run.
#pragma once

#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/matrix/form.hpp>
#include <rowfold/detail/matrix/packed_values.hpp>
#include <rowfold/detail/matrix/survey.hpp>
#include <rowfold/detail/parallel/launch.hpp>
#include <rowfold/detail/parallel/sort.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>

namespace rowfold::detail {

template <class Graph>
struct CountColumns {
  using Offset = typename Graph::Offset;

  Graph A;
  Array<Offset> row_map;

  KOKKOS_FUNCTION void operator()(std::int64_t entry) const {
    Kokkos::atomic_add(&row_map(A.column(A.first + entry)), Offset{1});
  }
};

/// Row lengths are counted. What was sampled is taken over from A, as most matrices are much like
/// their transposes.
template <class Exec, class Graph>
Statistics transposed_statistics(const Exec& exec, const Graph& A, const Statistics& of_A) {
  using Offset = typename Graph::Offset;
  Array<Offset> row_map;
  const Storage<Exec> storage(exec, "rowfold::column_counts",
                              [&](Carver& carve) { carve(row_map, A.cols + 1); });
  fill(exec, row_map, Offset{0});
  for_each_index("rowfold::count_columns", exec, A.nnz(), CountColumns<Graph>{A, row_map});
  exclusive_scan(exec, row_map);
  Statistics result = survey(exec, Graph{A.cols, A.rows, 0, A.nnz(), row_map, {}});
  result.locality = of_A.locality;
  result.pages = of_A.pages;
  result.shifted_rows = of_A.shifted_rows;
  result.repeated_rows = of_A.repeated_rows;
  result.adjacent = of_A.adjacent;
  return result;
}

template <class Graph>
struct ListByColumn {
  using Offset = typename Graph::Offset;
  using Ordinal = typename Graph::Ordinal;

  Graph A;
  Records<Ordinal, Offset> unsorted;

  KOKKOS_FUNCTION void operator()(std::int64_t entry) const {
    unsorted.keys(entry) = A.entries(A.first + entry);
    unsorted.payloads(entry) = static_cast<Offset>(A.first + entry);
  }
};

template <class Graph>
struct FillTranspose {
  using Offset = typename Graph::Offset;
  using Ordinal = typename Graph::Ordinal;

  Graph A;
  Records<Ordinal, Offset> sorted;
  Array<Ordinal> rows;  ///< Of A's entries.
  Array<Offset> row_map;
  Array<Ordinal> entries;
  Array<Offset> sources;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (i <= A.cols) {
      row_map(i) = static_cast<Offset>(first_where(0, A.nnz(), [&](std::int64_t entry) {
        return static_cast<std::int64_t>(sorted.keys(entry)) >= i;
      }));
    }
    if (i < A.nnz()) {
      sources(i) = sorted.payloads(i);
      entries(i) = rows(static_cast<std::int64_t>(sorted.payloads(i)) - A.first);
    }
  }
};

template <class Exec, class Graph>
void transpose_pattern(const Exec& exec, const Graph& A, Array<typename Graph::Offset> row_map,
                       Array<typename Graph::Ordinal> entries,
                       Array<typename Graph::Offset> sources) {
  using Offset = typename Graph::Offset;
  using Ordinal = typename Graph::Ordinal;
  Sorter<Exec, Ordinal, Offset> sorter(exec, A.nnz());
  for_each_index("rowfold::transpose::list_entries", exec, A.nnz(),
                 ListByColumn<Graph>{A, sorter.records()});
  sorter.sort(exec, bits_for(A.cols));

  const auto rows = sorter.spare().keys;
  list_rows(exec, A, rows);
  for_each_index("rowfold::transpose::fill", exec, greater(A.nnz(), A.cols + 1),
                 FillTranspose<Graph>{A, sorter.records(), rows, row_map, entries, sources});
  fence(exec, "rowfold::transpose");  // The sorter's memory is about to go.
}

template <class Exec, class Matrix>
class Transpose : public BasicForm<Exec, Matrix> {
  using Offset = typename Matrix::Offset;

 public:
  /// `stored` keeps a copy of the values too.
  static std::size_t bytes_needed(const Matrix& A, bool stored) {
    return bytes_of([&](Carver& carve) { Transpose().lay_out(carve, A, stored); });
  }

  Transpose(const Exec& exec, const Matrix& A, bool stored) {
    this->allocate(exec, "rowfold::transpose", [&](Carver& carve) { lay_out(carve, A, stored); });
    transpose_pattern(exec, A.graph(), row_map_, entries_, packed_.sources);
    Transpose::refresh(exec, A);
  }

  Matrix of(const Matrix& A) const {
    const typename Matrix::Graph graph{A.cols, A.rows, 0, A.nnz(), row_map_, entries_};
    if (packed_.values.size() > 0) return {graph, packed_.values, {}, A.block};
    return {graph, A.values, packed_.sources, A.block};
  }

  void refresh(const Exec& exec, const Matrix& A) override { packed_.refresh(exec, A.values); }

 private:
  Transpose() = default;

  void lay_out(Carver& carve, const Matrix& A, bool stored) {
    carve(row_map_, A.cols + 1);
    carve(entries_, A.nnz());
    carve(packed_.sources, A.nnz());
    if (stored) carve(packed_.values, A.nnz());
  }

  Array<Offset> row_map_;
  Array<typename Matrix::Ordinal> entries_;
  PackedValues<typename Matrix::Scalar, Offset> packed_;
};

}  // namespace rowfold::detail
