// Cuts A's long rows into pieces, so that no worker is left with one alone.
//
// Workers sum the pieces as they would rows, each into a dense row of a workspace. A thread for
// each column of each long row then adds the pieces up, in order and without atomics. (A
// piece in matrix/long_rows.hpp has a single sum, and so needs no workspace.)
#pragma once

#include <rowfold/detail/core/storage.hpp>
#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/parallel/launch.hpp>
#include <rowfold/detail/spgemm/factors.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail::thin {

struct LongRow {
  std::int64_t row;
  int first_piece, pieces;
};

/// The selector's `piece_bytes` bounds this layout.
template <class Matrix>
struct LongRows {
  std::int64_t count = 0, pieces = 0, width = 0;
  Array<LongRow> rows;
  /// By piece and column. The patterns are fixed, so what a piece never writes stays zero.
  Array<typename Matrix::Scalar> sums;
  Array<std::uint8_t> marks;
  /// By long row and column: how many entries of C's long rows come before.
  Array<std::int64_t> ranks;

  void lay_out(Carver& carve) {
    carve(rows, count);
    carve(sums, pieces * width);
    carve(marks, pieces * width);
    carve(ranks, count * width + 1);
  }
};

template <class Matrix>
struct SumPieces {
  static constexpr const char* name = "pieces";
  static constexpr bool sums = true;

  LongRows<Matrix> cut;

  template <class Worker>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Worker& worker, const Matrix& A,
                                              std::int64_t piece) const {
    const LongRow owner = cut.rows(first_where(0, cut.count, [&](std::int64_t i) {
      return cut.rows(i).first_piece + cut.rows(i).pieces > piece;
    }));
    const std::int64_t length = A.row_length(owner.row);
    const auto start = [&](std::int64_t index) {
      return A.row_begin(owner.row) + length * (index - owner.first_piece) / owner.pieces;
    };
    worker.multiply({start(piece), start(piece + 1)},
                    [&](std::int64_t, std::int64_t column, const auto& sum) {
                      cut.sums(piece * cut.width + column) = sum;
                      cut.marks(piece * cut.width + column) = 1;
                    });
  }
};

/// One scan numbers the long rows in the high half of its sum, and their pieces in the low half.
template <class Matrix>
struct ListLongRows {
  using value_type = std::int64_t;
  static constexpr std::int64_t one_row = std::int64_t{1} << 32;

  typename Matrix::Graph A;
  std::int64_t piece_entries;
  Array<LongRow> rows;  ///< Empty to only count.

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& sum, bool final) const {
    const std::int64_t length = A.row_length(row);
    if (length < 2 * piece_entries) return;
    const auto pieces = static_cast<int>(length / piece_entries);
    if (final && rows.size() > 0) {
      rows(sum / one_row) = {row, static_cast<int>(sum % one_row), pieces};
    }
    sum += one_row + pieces;
  }
};

/// Lists the long rows in a cleared workspace, which `storage` then owns.
template <class Exec, class Matrix>
LongRows<Matrix> cut_long_rows(const Exec& exec, const Factors<Matrix>& factors,
                               std::int64_t piece_entries, Storage<Exec>& storage) {
  using List = ListLongRows<Matrix>;
  constexpr const char* label = "rowfold::spgemm::long_rows";
  const std::int64_t total =
      scan(label, exec, factors.A.rows, List{factors.A.graph(), piece_entries, {}});
  LongRows<Matrix> cut;
  cut.count = total / List::one_row;
  cut.pieces = total % List::one_row;
  cut.width = factors.B.cols;
  storage = {exec, "rowfold::spgemm::pieces", [&](Carver& carve) { cut.lay_out(carve); }};
  scan(label, exec, factors.A.rows, List{factors.A.graph(), piece_entries, cut.rows});
  fill(exec, cut.sums, typename Matrix::Scalar(0));
  fill(exec, cut.marks, std::uint8_t{0});
  return cut;
}

template <class Matrix>
struct MergeMarks {
  LongRows<Matrix> cut;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    int marked = 0;
    if (cell < cut.count * cut.width) {
      const LongRow owner = cut.rows(cell / cut.width);
      const std::int64_t first = owner.first_piece * cut.width + cell % cut.width;
      for (int k = 0; k < owner.pieces; ++k) marked |= cut.marks(first + k * cut.width);
    }
    cut.ranks(cell) = marked;
  }
};

template <class Matrix>
struct WriteLengths {
  LongRows<Matrix> cut;
  Output<Matrix> C;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const std::int64_t length = cut.ranks((i + 1) * cut.width) - cut.ranks(i * cut.width);
    C.row_map(cut.rows(i).row) = static_cast<typename Matrix::Offset>(length);
  }
};

/// After SumPieces: ranks the long rows' columns, and leaves the rows' lengths in C's row_map.
template <class Exec, class Matrix>
void count_long_rows(const Exec& exec, const LongRows<Matrix>& cut, const Output<Matrix>& C) {
  for_each_index("rowfold::spgemm::merge_marks", exec, cut.count * cut.width + 1,
                 MergeMarks<Matrix>{cut});
  exclusive_scan(exec, cut.ranks);
  for_each_index("rowfold::spgemm::long_lengths", exec, cut.count, WriteLengths<Matrix>{cut, C});
}

template <class Matrix>
struct MergeSums {
  LongRows<Matrix> cut;
  Output<Matrix> C;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    if (cut.ranks(cell + 1) == cut.ranks(cell)) return;
    const LongRow owner = cut.rows(cell / cut.width);
    const std::int64_t column = cell % cut.width;
    const std::int64_t first = owner.first_piece * cut.width + column;
    typename Matrix::Scalar sum(0);
    for (int k = 0; k < owner.pieces; ++k) sum += cut.sums(first + k * cut.width);
    const std::int64_t rank = cut.ranks(cell) - cut.ranks(cell - column);
    C.write(C.positions(owner.row).begin + rank, column, sum);
  }
};

/// After SumPieces: writes the long rows of C.
template <class Exec, class Matrix>
void write_long_rows(const Exec& exec, const LongRows<Matrix>& cut, const Output<Matrix>& C) {
  for_each_index("rowfold::spgemm::merge_sums", exec, cut.count * cut.width,
                 MergeSums<Matrix>{cut, C});
}

}  // namespace rowfold::detail::thin
