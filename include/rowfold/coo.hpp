// A sparse matrix as a list of entries.
#pragma once

#include <rowfold/detail/api/call.hpp>
#include <rowfold/detail/core/storage.hpp>
#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/matrix/survey.hpp>
#include <rowfold/detail/parallel/launch.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <type_traits>
#include <utility>

namespace rowfold {

/// Entry i is `values(i)`, in row `rows(i)` and column `columns(i)`, both from 0.
template <class Rows, class Columns, class Values>
class Coo {
 public:
  Rows rows;
  Columns columns;
  Values values;

  Coo() = default;
  Coo(std::int64_t row_count, std::int64_t column_count, Rows row_of_each, Columns column_of_each,
      Values value_of_each)
      : rows(std::move(row_of_each)),
        columns(std::move(column_of_each)),
        values(std::move(value_of_each)),
        row_count_(row_count),
        column_count_(column_count) {}

  std::int64_t numRows() const { return row_count_; }
  std::int64_t numCols() const { return column_count_; }
  std::int64_t nnz() const { return static_cast<std::int64_t>(values.extent(0)); }

 private:
  std::int64_t row_count_ = 0;
  std::int64_t column_count_ = 0;
};

/// Lists A's entries in their order. Only the rows are new: the columns and values are A's own, so
/// later changes to A's values show. Waits for a check of A's pattern, and not for the rest.
template <class ExecutionSpace, class Matrix>
auto to_coo(const ExecutionSpace& exec, const Matrix& A) {
  static_assert((detail::takes_matrix_on<ExecutionSpace, Matrix>(), true));
  static_assert(!detail::has_blocks<Matrix>, "rowfold::to_coo takes no block matrix");
  auto ref = detail::with_readable_rows(detail::reference_to(A));
  detail::check_and_trim(exec, ref, "A");

  using Ordinal = typename decltype(ref)::Ordinal;
  using Rows = Kokkos::View<Ordinal*, typename ExecutionSpace::memory_space>;
  const auto rows = detail::allocate<Rows>(exec, "rowfold::coo::rows", ref.nnz());
  detail::list_rows(exec, ref.graph(), detail::Array<Ordinal>(rows.data(), ref.nnz()));

  const Kokkos::pair<std::int64_t, std::int64_t> used(ref.first, ref.last);
  const auto columns = Kokkos::subview(A.graph.entries, used);
  const auto values = Kokkos::subview(A.values, used);
  return Coo<Rows, std::decay_t<decltype(columns)>, std::decay_t<decltype(values)>>{
      A.numRows(), A.numCols(), rows, columns, values};
}

}  // namespace rowfold
