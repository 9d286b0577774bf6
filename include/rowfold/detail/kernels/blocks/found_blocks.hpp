// The dense blocks of a CSR matrix that declares none. A block is as high as its group of rows, and
// all are as wide as the runs of consecutive columns allow. Each has one column index.
#pragma once

#include <rowfold/detail/kernels/host/row_groups.hpp>
#include <rowfold/detail/matrix/form.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>

namespace rowfold::detail {

struct FoundBlocks {
  int width = 1;
  /// One more closes the last.
  Array<simd::Group> groups;
  /// Each block's first.
  Array<int> columns;

  void lay_out(Carver& carve, std::int64_t group_count, std::int64_t blocks) {
    carve(groups, group_count + 1);
    carve(columns, blocks);
  }

  KOKKOS_FUNCTION std::int64_t group_count() const { return groups.size() - 1; }
};

struct Widths {
  /// Bit w is set if every group can be cut into blocks of that width.
  unsigned possible = 1U << 2 | 1U << 3 | 1U << 5;

  KOKKOS_FUNCTION void cut_after(std::int64_t count) {
    const auto few = static_cast<std::uint32_t>(count);
    possible &=
        (few % 2 == 0 ? 1U << 2 : 0) | (few % 3 == 0 ? 1U << 3 : 0) | (few % 5 == 0 ? 1U << 5 : 0);
  }
  KOKKOS_FUNCTION void merge(const Widths& other) { possible &= other.possible; }
  int widest() const { return possible >> 5 ? 5 : possible >> 3 ? 3 : possible >> 2 ? 2 : 1; }
};

/// What three passes hand on. In each, `Parts` neighbouring threads share a row.
template <class Graph>
struct GroupSearch {
  static constexpr std::int64_t one_group = std::int64_t{1} << 32;

  Graph A;
  int tallest;
  /// Whether a row's columns are not those of the row above.
  Array<bool> differs = {};
  /// How many groups lie above a row, times `one_group`, plus how many columns they have.
  Array<std::int64_t> above = {};

  /// Zero unless the row leads a group. A tall run of equal rows is cut into groups of like height.
  KOKKOS_FUNCTION int height_from(std::int64_t row) const {
    int before = 0, after = 1;
    while (!differs(row - before)) ++before;
    while (row + after < A.rows && !differs(row + after)) ++after;
    const int run = before + after;
    const auto each = static_cast<int>(divide_up(run, divide_up(run, tallest)));
    return before % each == 0 ? lesser(each, after) : 0;
  }
};

template <class Graph, int Parts>
struct CompareRows {
  GroupSearch<Graph> search;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const Graph& A = search.A;
    const std::int64_t row = i / Parts, length = A.row_length(row);
    typename Graph::Ordinal difference = row % grouped_rows == 0 || A.row_length(row - 1) != length;
    const auto* columns = A.entries.data() + A.row_begin(row);
    for (std::int64_t k = i % Parts, end = difference != 0 ? 0 : length; k < end; k += Parts)
      difference |= columns[k] ^ columns[k - length];
    if (difference != 0) search.differs(row) = true;
  }
};

template <class Graph, int Parts>
struct MeasureGroups {
  GroupSearch<Graph> search;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Widths& widths) const {
    const Graph& A = search.A;
    const std::int64_t row = i / Parts, begin = A.row_begin(row), length = A.row_length(row);
    if (i % Parts == 0)
      search.above(row) = search.height_from(row) > 0 ? search.one_group + length : 0;
    if (!search.differs(row)) return;
    widths.cut_after(length);
    for (std::int64_t k = 1 + i % Parts; k < length && widths.possible != 0; k += Parts) {
      if (A.column(begin + k) - 1 != A.column(begin + k - 1)) widths.cut_after(k);
    }
  }
};

template <class Graph, int Parts>
struct ListBlocks {
  GroupSearch<Graph> search;
  FoundBlocks found;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const Graph& A = search.A;
    const std::int64_t row = i / Parts, above = search.above(row), begin = A.row_begin(row);
    if (row < A.rows && search.above(row + 1) == above) return;
    const std::uint32_t first = static_cast<std::uint32_t>(above) / found.width;
    if (i % Parts == 0) {
      found.groups(above / search.one_group) = {static_cast<int>(row), first,
                                                static_cast<std::uint32_t>(begin - A.first)};
    }
    const std::int64_t length = row < A.rows ? A.row_length(row) : 0;
    for (std::int64_t block = i % Parts; block * found.width < length; block += Parts)
      found.columns(first + block) = static_cast<int>(A.column(begin + block * found.width));
  }
};

/// For fewer than 2^32 entries, and a kernel that says how many rows its `tallest` group may have.
template <class Exec, class Matrix>
struct BlocksForm : BasicForm<Exec, Matrix> {
  FoundBlocks found;

  /// If no two rows are alike.
  template <class Kernel>
  static std::size_t bytes_needed(const Statistics& statistics, const Kernel&) {
    return bytes_of(
        [&](Carver& carve) { FoundBlocks().lay_out(carve, statistics.rows, statistics.nnz); });
  }

  template <class Kernel>
  BlocksForm(const Exec& exec, const Matrix& A, const Statistics&, const Kernel&) {
    using Graph = typename Matrix::Graph;
    constexpr int parts = Backend<Exec>::gpu ? 8 : 1;
    const char* label = "rowfold::found_blocks";
    GroupSearch<Graph> search{A, Kernel::tallest};
    const Storage<Exec> storage(exec, label, [&](Carver& carve) {
      carve(search.differs, A.rows);
      carve(search.above, A.rows + 1);
    });
    fill(exec, search.differs, false);
    fill(exec, Array(&search.above(A.rows), 1), std::int64_t{0});
    for_each_index(label, exec, A.rows * parts, CompareRows<Graph, parts>{search});
    found.width =
        reduce<Widths>(label, exec, A.rows * parts, MeasureGroups<Graph, parts>{search}).widest();
    const std::int64_t total = exclusive_scan(exec, search.above);
    this->allocate(exec, label, [&](Carver& carve) {
      found.lay_out(carve, total / search.one_group, total % search.one_group / found.width);
    });
    for_each_index(label, exec, (A.rows + 1) * parts, ListBlocks<Graph, parts>{search, found});
    fence(exec, "rowfold::set_up");  // The search's arrays are about to go.
  }
};

}  // namespace rowfold::detail
