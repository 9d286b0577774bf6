// A matrix packed by panels: blocks of rows, each with its entries in column order.
//
// Sums are kept by slot. An empty row has none. A long row has several and deals its entries over
// them, or its atomics would queue.
#pragma once

#include <rowfold/detail/core/formats.hpp>
#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/matrix/packed_values.hpp>
#include <rowfold/detail/matrix/statistics.hpp>
#include <rowfold/detail/parallel/launch.hpp>
#include <rowfold/detail/parallel/sort.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail {

template <class Matrix>
struct PanelData {
  /// An entry is one word: its slot in the panel, and its column in a strip of columns.
  static constexpr int strip_bits = 32 - slot_bits;
  static constexpr std::int64_t entries_per_slot = 256;
  static constexpr std::int64_t max_slots_per_row = 1024;

  int panel_slots = 1;
  std::int64_t strips = 0;
  /// A cell is the part of a panel within one strip. Cell c holds entries [cells(c), cells(c + 1)).
  Array<std::int64_t> cells;
  Array<std::int64_t> first_cells;  ///< Where each team's share begins.
  Array<typename Matrix::Index> slot_rows;
  Array<std::uint32_t> words;
  PackedValues<typename Matrix::Scalar, typename Matrix::Offset> packed;

  KOKKOS_FUNCTION static std::int64_t slots_for(std::int64_t length) {
    return lesser(divide_up(length, entries_per_slot), std::int64_t{max_slots_per_row});
  }

  void lay_out(Carver& carve, const Statistics& statistics, int slots_in_a_panel, int teams,
               std::int64_t slots) {
    panel_slots = slots_in_a_panel;
    strips = divide_up(statistics.cols, std::int64_t{1} << strip_bits);
    carve(cells, divide_up(slots, panel_slots) * strips + 1);
    carve(first_cells, teams);
    carve(slot_rows, slots);
    carve(words, statistics.nnz);
    packed.lay_out(carve, statistics.nnz);
  }

  KOKKOS_FUNCTION std::int64_t cell_count() const { return cells.size() - 1; }
};

template <class Matrix>
struct CountSlots {
  typename Matrix::Graph A;
  Array<std::int64_t> first_slots;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    first_slots(row) = row < A.rows ? PanelData<Matrix>::slots_for(A.row_length(row)) : 0;
  }
};

/// Numbers the slots. Returns how many there are.
template <class Matrix, class Exec>
std::int64_t count_slots(const Exec& exec, const typename Matrix::Graph& A,
                         Array<std::int64_t> first_slots) {
  for_each_index("rowfold::panels::count_slots", exec, A.rows + 1,
                 CountSlots<Matrix>{A, first_slots});
  return exclusive_scan(exec, first_slots);
}

/// Writes the entries' words in A's order, and the keys to sort them by.
template <class Matrix>
struct ListByCell {
  using Data = PanelData<Matrix>;
  using Offset = typename Matrix::Offset;

  Matrix A;
  Data data;
  Array<std::int64_t> first_slots;
  int column_bits;
  Records<std::uint32_t, Offset> unsorted;

  KOKKOS_FUNCTION void operator()(std::int64_t entry) const {
    const std::int64_t row = A.row_of(A.first + entry);
    const std::int64_t nth = A.first + entry - A.row_begin(row);
    const std::int64_t slots = first_slots(row + 1) - first_slots(row);
    const std::int64_t slot = first_slots(row) + nth % slots;
    if (nth < slots) data.slot_rows(slot) = static_cast<typename Matrix::Index>(row);
    const std::int64_t column = A.column(A.first + entry);
    const std::int64_t cell = slot / data.panel_slots * data.strips + (column >> Data::strip_bits);
    const std::int64_t in_strip = column & ((1 << Data::strip_bits) - 1);
    data.words(entry) = static_cast<std::uint32_t>(in_strip << slot_bits | slot % data.panel_slots);
    unsorted.keys(entry) = static_cast<std::uint32_t>(cell << column_bits |
                                                      in_strip >> (Data::strip_bits - column_bits));
    unsorted.payloads(entry) = static_cast<Offset>(entry);
  }
};

/// Also finds where each cell starts.
template <class Matrix>
struct GatherWords {
  Matrix A;
  PanelData<Matrix> data;
  int column_bits;
  Records<std::uint32_t, typename Matrix::Offset> sorted;
  Array<std::uint32_t> sorted_words;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (i < A.nnz()) sorted_words(i) = data.words(sorted.payloads(i));
    if (i > data.cell_count()) return;
    data.cells(i) = first_where(
        0, A.nnz(), [&](std::int64_t entry) { return sorted.keys(entry) >> column_bits >= i; });
  }
};

template <class Matrix>
struct FillPanels {
  using Offset = typename Matrix::Offset;

  Matrix A;
  PanelData<Matrix> data;
  Records<std::uint32_t, Offset> sorted;
  Array<std::uint32_t> sorted_words;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    data.words(i) = sorted_words(i);
    data.packed.sources(i) =
        static_cast<Offset>(A.source(A.first + static_cast<std::int64_t>(sorted.payloads(i))));
  }
};

template <class Matrix>
struct FindFirstCells {
  PanelData<Matrix> data;
  std::int64_t share;

  KOKKOS_FUNCTION void operator()(std::int64_t team) const {
    data.first_cells(team) = first_where(0, data.cell_count(), [&](std::int64_t cell) {
      return data.cells(cell + 1) > team * share;
    });
  }
};

template <class Exec, class Matrix>
void fill_panels(const Exec& exec, const Matrix& A, Array<std::int64_t> first_slots,
                 const PanelData<Matrix>& data) {
  using Data = PanelData<Matrix>;
  using Offset = typename Matrix::Offset;
  // A key is an entry's cell, and then its column as finely as is useful and as 32 bits allow.
  const int cell_bits = bits_for(data.cell_count());
  const int column_bits = lesser(Data::strip_bits - 5, 32 - cell_bits);

  Sorter<Exec, std::uint32_t, Offset> sorter(exec, A.nnz());
  for_each_index("rowfold::panels::list_entries", exec, A.nnz(),
                 ListByCell<Matrix>{A, data, first_slots, column_bits, sorter.records()});
  sorter.sort(exec, cell_bits + column_bits);

  const auto sorted = sorter.records();
  const auto sorted_words = sorter.spare().keys;
  for_each_index("rowfold::panels::gather_words", exec, greater(A.nnz(), data.cell_count() + 1),
                 GatherWords<Matrix>{A, data, column_bits, sorted, sorted_words});
  for_each_index("rowfold::panels::fill", exec, A.nnz(),
                 FillPanels<Matrix>{A, data, sorted, sorted_words});
  const std::int64_t teams = data.first_cells.size();
  for_each_index("rowfold::panels::find_shares", exec, teams,
                 FindFirstCells<Matrix>{data, divide_up(A.nnz(), teams)});
  fence(exec, "rowfold::panels");  // The sorter's memory is about to go.
}

}  // namespace rowfold::detail
