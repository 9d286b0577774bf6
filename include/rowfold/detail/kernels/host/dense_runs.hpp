// A group of rows fetches x once for all of them. A dense run is up to eight consecutive columns of
// a group, whose piece of x one load fetches.
#pragma once

#include <rowfold/detail/backend/simd.hpp>
#include <rowfold/detail/kernels/host/row_groups.hpp>
#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/matrix/form.hpp>
#include <rowfold/detail/parallel/launch.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace rowfold::detail {

struct DenseRunArrays {
  Array<std::uint32_t> starts;
  Array<std::uint8_t> groups;
  Array<int> columns;
  Array<std::uint8_t> masks;

  void lay_out_rows(Carver& carve, std::int64_t rows, bool with_runs) {
    if (with_runs) carve(starts, rows + 1);
    carve(groups, rows);
  }
  void lay_out_runs(Carver& carve, std::int64_t runs) {
    carve(columns, runs);
    carve(masks, runs);
  }
};

/// Finds the groups and counts their runs or, once there is room for them, lists them.
template <class Graph>
struct FindDenseRuns {
  Graph A;
  DenseRunArrays found;
  bool lists;

  void operator()(std::int64_t task) const {
    const std::int64_t last = lesser((task + 1) * grouped_rows, A.rows);
    for (std::int64_t row = task * grouped_rows; row < last; row += found.groups(row)) {
      if (lists) {
        list(row);
      } else {
        count(row, last);
      }
    }
  }

 private:
  template <class Take>
  void for_each_run(std::int64_t row, Take take) const {
    const std::int64_t end = A.row_end(row);
    for (std::int64_t position = A.row_begin(row), length = 0; position < end; position += length) {
      const std::int64_t most = lesser<std::int64_t>(end - position, simd::longest_dense_run);
      const std::int64_t column = A.column(position);
      length = 1;
      while (length < most && A.column(position + length) == column + length) ++length;
      take(column, length);
    }
  }

  void count(std::int64_t row, std::int64_t last) const {
    const int size = group_size(A, row, last);
    std::fill_n(&found.groups(row), size, 0);
    found.groups(row) = static_cast<std::uint8_t>(size);
    if (found.starts.size() == 0) return;
    std::fill_n(&found.starts(row), row + size == A.rows ? size + 1 : size, 0);
    for_each_run(row, [&](std::int64_t, std::int64_t) { ++found.starts(row); });
  }

  void list(std::int64_t row) const {
    std::uint32_t run = found.starts(row);
    for_each_run(row, [&](std::int64_t column, std::int64_t length) {
      found.columns(run) = static_cast<int>(column);
      found.masks(run++) = static_cast<std::uint8_t>((1U << length) - 1);
    });
  }
};

/// For fewer than 2^32 entries, and a kernel that says whether it `lists_runs`. Only vector
/// routines read it, so it stays empty where there are none.
template <class Exec, class Matrix>
struct DenseForm : BasicForm<Exec, Matrix> {
  simd::DenseRuns view{};

  /// If no two columns are consecutive.
  template <class Kernel>
  static std::size_t bytes_needed(const Statistics& statistics, const Kernel& kernel) {
    DenseRunArrays sizes;
    return bytes_of([&](Carver& carve) {
             sizes.lay_out_rows(carve, statistics.rows, kernel.lists_runs);
           }) +
           bytes_of([&](Carver& carve) {
             sizes.lay_out_runs(carve, kernel.lists_runs ? statistics.nnz : 0);
           });
  }

  template <class Kernel>
  DenseForm([[maybe_unused]] const Exec& exec, [[maybe_unused]] const Matrix& A, const Statistics&,
            [[maybe_unused]] const Kernel& kernel) {
    using Scalar = typename Matrix::Scalar;
    if constexpr (!Backend<Exec>::gpu && has_vector_code<Matrix, Scalar, Scalar>) {
      const char* label = "rowfold::dense_runs";
      FindDenseRuns<typename Matrix::Graph> find{A, {}, false};
      DenseRunArrays& found = find.found;
      const std::int64_t tasks = divide_up(A.rows, grouped_rows);
      this->allocate(exec, label,
                     [&](Carver& carve) { found.lay_out_rows(carve, A.rows, kernel.lists_runs); });
      for_each_index(label, exec, tasks, find);
      if (kernel.lists_runs) {
        const std::int64_t runs = exclusive_scan(exec, found.starts);
        this->allocate(exec, label, [&](Carver& carve) { found.lay_out_runs(carve, runs); });
        find.lists = true;
        for_each_index(label, exec, tasks, find);
      }
      view = {found.groups.data(), found.starts.data(), found.columns.data(), found.masks.data()};
    }
  }
};

}  // namespace rowfold::detail
