// The dense blocks of a CSR matrix that declares none. A block is as high as its group of rows, and
// all are as wide as the runs of consecutive columns allow. Each has one column index, and its
// values lie column by column.
#pragma once

#include <rowfold/detail/kernels/host/row_groups.hpp>
#include <rowfold/detail/matrix/form.hpp>
#include <rowfold/detail/matrix/packed_values.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>

namespace rowfold::detail {

struct GroupCensus {
  /// Bit w is set if every group can be cut into blocks of that width.
  unsigned widths = 1U << 2 | 1U << 3 | 1U << 5;
  std::int64_t groups = 0, columns = 0;

  KOKKOS_FUNCTION void cut_after(std::int64_t count) {
    const auto few = static_cast<std::uint32_t>(count);
    widths &=
        (few % 2 == 0 ? 1U << 2 : 0) | (few % 3 == 0 ? 1U << 3 : 0) | (few % 5 == 0 ? 1U << 5 : 0);
  }
  KOKKOS_FUNCTION void merge(const GroupCensus& other) {
    widths &= other.widths;
    groups += other.groups;
    columns += other.columns;
  }
  int width() const { return widths >> 5 ? 5 : widths >> 3 ? 3 : widths >> 2 ? 2 : 1; }
};

/// What the search leaves for the copy: each leader's group size, and for each run of rows how many
/// groups and how many of their columns it has.
struct GroupNotes {
  Array<std::uint8_t> sizes;
  Array<std::int64_t> groups, columns;
};

template <class Graph>
struct FindGroups {
  Graph A;
  GroupNotes notes;

  KOKKOS_FUNCTION void operator()(std::int64_t run, GroupCensus& census) const {
    GroupCensus own;
    const std::int64_t last = lesser((run + 1) * grouped_rows, A.rows);
    for (std::int64_t row = run * grouped_rows; row < last; row += notes.sizes(row)) {
      notes.sizes(row) = static_cast<std::uint8_t>(group_size(A, row, last));
      const std::int64_t begin = A.row_begin(row), length = A.row_length(row);
      for (std::int64_t k = 1; k < length && own.widths != 0; ++k) {
        if (A.column(begin + k) - 1 != A.column(begin + k - 1)) own.cut_after(k);
      }
      own.cut_after(length);
      own.groups += 1;
      own.columns += length;
    }
    notes.groups(run) = own.groups;
    notes.columns(run) = own.columns;
    census.merge(own);
  }
};

template <class Scalar, class Offset>
struct FoundBlocks {
  int width = 1;
  /// One more closes the last.
  Array<simd::Group> groups;
  /// Each block's first.
  Array<int> columns;
  PackedValues<Scalar, Offset> packed;

  /// A register is loaded whole from the top of a block's column.
  static constexpr int overhang = 8;

  void lay_out(Carver& carve, std::int64_t group_count, std::int64_t blocks, std::int64_t nnz) {
    carve(groups, group_count + 1);
    carve(columns, blocks);
    packed.lay_out(carve, nnz + overhang);
  }

  KOKKOS_FUNCTION std::int64_t group_count() const { return groups.size() - 1; }
  KOKKOS_FUNCTION std::int64_t nnz() const { return packed.values.size() - overhang; }
};

template <class Matrix>
struct FillBlocks {
  using Offset = typename Matrix::Offset;

  Matrix A;
  GroupNotes notes;
  FoundBlocks<typename Matrix::Scalar, Offset> found;

  KOKKOS_FUNCTION void operator()(std::int64_t run) const {
    std::int64_t group = notes.groups(run), block = notes.columns(run) / found.width;
    const auto open = [&](std::int64_t row) {
      found.groups(group++) = {static_cast<int>(row), static_cast<std::uint32_t>(block),
                               static_cast<std::uint32_t>(A.row_begin(row) - A.first)};
    };
    const std::int64_t last = lesser((run + 1) * grouped_rows, A.rows);
    for (std::int64_t row = run * grouped_rows; row < last; row += notes.sizes(row)) {
      open(row);
      const std::int64_t begin = A.row_begin(row), length = A.row_length(row);
      for (std::int64_t k = 0; k < length; k += found.width)
        found.columns(block++) = static_cast<int>(A.column(begin + k));
      const int height = notes.sizes(row);
      Offset* sources = &found.packed.sources(begin - A.first);
      for (int i = 0; i < height; ++i) {
        for (std::int64_t k = 0; k < length; ++k)
          sources[k * height + i] = static_cast<Offset>(A.source(begin + i * length + k));
      }
    }
    if (last < A.rows) return;
    open(last);
    for (int k = 0; k < found.overhang; ++k)
      found.packed.sources(A.nnz() + k) = found.packed.padding;
  }
};

/// For fewer than 2^32 entries.
template <class Exec, class Matrix>
struct BlocksForm : BasicForm<Exec, Matrix> {
  using Found = FoundBlocks<typename Matrix::Scalar, typename Matrix::Offset>;

  Found found;

  /// If no two rows are alike.
  template <class Kernel>
  static std::size_t bytes_needed(const Statistics& statistics, const Kernel&) {
    return 128 + bytes_of([&](Carver& carve) {
             Found().lay_out(carve, statistics.rows, statistics.nnz, statistics.nnz);
           });
  }

  template <class Kernel>
  BlocksForm(const Exec& exec, const Matrix& A, const Statistics&, const Kernel&) {
    const char* label = "rowfold::found_blocks";
    const std::int64_t runs = divide_up(A.rows, grouped_rows);
    GroupNotes notes;
    const Storage<Exec> storage(exec, label, [&](Carver& carve) {
      carve(notes.sizes, A.rows);
      carve(notes.groups, runs);
      carve(notes.columns, runs);
    });
    const auto census =
        reduce<GroupCensus>(label, exec, runs, FindGroups<typename Matrix::Graph>{A, notes});
    exclusive_scan(exec, notes.groups);
    exclusive_scan(exec, notes.columns);
    found.width = census.width();
    this->allocate(exec, label, [&](Carver& carve) {
      found.lay_out(carve, census.groups, census.columns / found.width, A.nnz());
    });
    for_each_index(label, exec, runs, FillBlocks<Matrix>{A, notes, found});
    BlocksForm::refresh(exec, A);
    fence(exec, "rowfold::set_up");  // The notes are about to go.
  }

  void refresh(const Exec& exec, const Matrix& A) override { found.packed.refresh(exec, A.values); }
};

}  // namespace rowfold::detail
