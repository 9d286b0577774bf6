// What a plan keeps so that a product need not read row_map: the spans, one bit per entry for "a
// row ends here", and perhaps the columns in 16 bits.
#pragma once

#include <rowfold/detail/kernels/tiles/cut_rows.hpp>
#include <rowfold/detail/kernels/tiles/narrow_columns.hpp>
#include <rowfold/detail/kernels/tiles/parameters.hpp>
#include <rowfold/detail/matrix/spans.hpp>
#include <rowfold/detail/matrix/statistics.hpp>
#include <rowfold/detail/parallel/bit_array.hpp>
#include <rowfold/detail/parallel/launch.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail {

inline Spans spans_of(const TileLayout& layout) {
  return {layout.span, layout.long_row, layout.row_shift};
}

/// Its positions count from A.first, so a block of rows pays nothing for the rows before it.
template <class Matrix>
struct TileData {
  Array<Boundary<typename Matrix::Graph>> starts;
  BitArray row_ends;
  BitArray filled_rows;  ///< Left out if no row is empty.
  NarrowColumns<typename Matrix::Index> narrow;
  CutRows<typename Matrix::Scalar> cut_rows;

  void lay_out(Carver& carve, const Statistics& statistics, const TileLayout& layout) {
    const std::int64_t spans = spans_of(layout).count(statistics.rows, statistics.nnz);
    carve(starts, spans + 1);
    row_ends.lay_out(carve, statistics.nnz);
    if (statistics.empty_rows > 0) filled_rows.lay_out(carve, statistics.rows);
    if (layout.narrow) narrow.lay_out(carve, spans, statistics.nnz);
    if (statistics.longest > layout.long_row) cut_rows.lay_out(carve, spans);
  }

  KOKKOS_FUNCTION std::int64_t spans() const {
    return static_cast<std::int64_t>(starts.extent(0)) - 1;
  }
};

/// Also clears what is marked or counted later.
template <class Matrix>
struct FindSpans {
  using Graph = typename Matrix::Graph;

  Graph A;
  Spans spans;
  TileData<Matrix> data;
  bool at_lines;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (i < data.row_ends.word_count()) data.row_ends.words(i) = 0;
    if (i < data.filled_rows.word_count()) data.filled_rows.words(i) = 0;
    if (i < data.spans() && data.cut_rows.any()) data.cut_rows.arrivals(i) = 0;
    if (i > data.spans()) return;
    data.starts(i) =
        boundary_at(A, spans, at_lines ? spans.start_at_a_line(A, i) : spans.start(A, i));
  }
};

template <class Matrix>
struct MarkRows {
  typename Matrix::Graph A;
  TileData<Matrix> data;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    if (A.row_length(row) == 0) return;
    data.row_ends.set_atomically(A.row_end(row) - 1 - A.first);
    if (data.filled_rows.word_count() > 0) data.filled_rows.set_atomically(row);
  }
};

template <class Exec, class Matrix>
void build_tiles(const Exec& exec, const typename Matrix::Graph& A, Spans spans,
                 const TileData<Matrix>& data) {
  using Graph = typename Matrix::Graph;
  const std::int64_t words = greater(data.row_ends.word_count(), data.filled_rows.word_count());
  for_each_index("rowfold::tiles::find_spans", exec, greater(data.spans() + 1, words),
                 FindSpans<Matrix>{A, spans, data, !Backend<Exec>::gpu});
  for_each_index("rowfold::tiles::mark_rows", exec, A.rows, MarkRows<Matrix>{A, data});
  if (data.narrow.any()) {
    for_each_warp("rowfold::tiles::narrow_columns", exec, data.spans(),
                  EncodeColumns<Graph>{A, data.starts, data.narrow});
  }
}

}  // namespace rowfold::detail
