// What a plan keeps so that a product need not read row_map: the spans, one bit per entry for "a
// row ends here", and perhaps the columns in 16 bits.
#pragma once

#include <rowfold/detail/kernels/tiles/cut_rows.hpp>
#include <rowfold/detail/kernels/tiles/narrow_columns.hpp>
#include <rowfold/detail/matrix/form.hpp>
#include <rowfold/detail/matrix/spans.hpp>
#include <rowfold/detail/parallel/bit_array.hpp>
#include <rowfold/detail/parallel/launch.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail {

/// Its positions count from A.first, so a block of rows pays nothing for the rows before it.
template <class Matrix>
struct TileData {
  Array<Boundary<typename Matrix::Graph>> starts;
  BitArray row_ends;
  BitArray filled_rows;  ///< Left out if no row is empty.
  NarrowColumns narrow;
  CutRows<typename Matrix::Scalar> cut_rows;

  void lay_out(Carver& carve, const Statistics& statistics, const Spans& cut, bool narrows) {
    const std::int64_t spans = cut.count(statistics.rows, statistics.nnz);
    carve(starts, spans + 1);
    row_ends.lay_out(carve, statistics.nnz);
    if (statistics.empty_rows > 0) filled_rows.lay_out(carve, statistics.rows);
    if (narrows) narrow.lay_out(carve, spans, statistics.nnz);
    if (statistics.longest > cut.long_row) cut_rows.lay_out(carve, spans);
  }

  KOKKOS_FUNCTION std::int64_t spans() const { return starts.size() - 1; }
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

/// For a kernel that has `spans`, and says whether to keep `narrow` columns.
template <class Exec, class Matrix>
struct TileForm : BasicForm<Exec, Matrix> {
  TileData<Matrix> data;

  template <class Kernel>
  static std::size_t bytes_needed(const Statistics& statistics, const Kernel& kernel) {
    return bytes_of([&](Carver& carve) {
      TileData<Matrix>().lay_out(carve, statistics, kernel.spans, kernel.narrow);
    });
  }

  template <class Kernel>
  TileForm(const Exec& exec, const Matrix& A, const Statistics& statistics, const Kernel& kernel) {
    build(exec, A.graph(), statistics, kernel.spans, kernel.narrow);
  }

 protected:
  TileForm() = default;

  void build(const Exec& exec, const typename Matrix::Graph& A, const Statistics& statistics,
             const Spans& spans, bool narrow) {
    this->allocate(exec, "rowfold::tiles",
                   [&](Carver& carve) { data.lay_out(carve, statistics, spans, narrow); });
    this->is_workspace = data.cut_rows.any();
    const std::int64_t words = greater(data.row_ends.word_count(), data.filled_rows.word_count());
    for_each_index("rowfold::tiles::find_spans", exec, greater(data.spans() + 1, words),
                   FindSpans<Matrix>{A, spans, data, !Backend<Exec>::gpu});
    for_each_index("rowfold::tiles::mark_rows", exec, A.rows, MarkRows<Matrix>{A, data});
    if (data.narrow.any()) {
      for_each_warp("rowfold::tiles::narrow_columns", exec, data.spans(),
                    EncodeColumns<typename Matrix::Graph>{A, data.starts, data.narrow});
    }
  }
};

}  // namespace rowfold::detail
