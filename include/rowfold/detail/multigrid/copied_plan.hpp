// A plan over a cycle's own copy of a matrix, which has int columns and no blocks.
#pragma once

#include <rowfold/csr.hpp>
#include <rowfold/detail/multigrid/scaling.hpp>
#include <rowfold/plan.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace rowfold::detail {

template <class Matrix, class T, class Offset, int Parts>
struct CopyEntries {
  Matrix A;
  Scale left, right;
  Array<T> values;
  /// These two are empty if the pattern is there already.
  Array<Offset> row_map = {};
  Array<int> columns = {};

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const std::int64_t row = i / Parts, start = entries_before(A, row);
    const int part = static_cast<int>(i % Parts), exponent = left(row);
    if (row_map.size() > 0 && part == 0)
      row_map(row + 1) = static_cast<Offset>(entries_before(A, row + 1));
    const auto copy = [&](std::int64_t k, std::int64_t column, const typename Matrix::Scalar& a) {
      values(start + k) = scaled<T>(a, exponent + right(column));
      if (columns.size() > 0) columns(start + k) = static_cast<int>(column);
    };
    for_each_entry(A, row, copy, part, Parts);
  }
};

template <class Exec, class T, class Offset>
using CopiedRows = Csr<Numbers<Exec, Offset>, Numbers<Exec, int>, Numbers<Exec, T>>;

template <class Exec, class T, class Offset>
class CopiedPlan : public Plan<Exec, CopiedRows<Exec, T, Offset>> {
  using Base = Plan<Exec, CopiedRows<Exec, T, Offset>>;

 public:
  /// Copies left * A * right. The first call plans for products in those modes. In later ones, A
  /// must have the same pattern.
  template <class Matrix>
  void take(const Exec& exec, const Matrix& A, Scale left, Scale right, const Options& options,
            const std::vector<const char*>& modes = {"N"}) {
    constexpr int parts = Backend<Exec>::gpu ? 8 : 1;
    const char* label = "rowfold::multigrid::copy";
    const bool is_new = rows_.graph.row_map.size() == 0;
    if (is_new) {
      const std::int64_t entries = A.nnz() * A.block * A.block;
      rows_ = csr(scalar_rows(A), A.cols * A.block, zeros<Offset>(exec, scalar_rows(A) + 1),
                  allocate<Numbers<Exec, int>>(exec, label, entries),
                  allocate<Numbers<Exec, T>>(exec, label, entries));
    }
    CopyEntries<Matrix, T, Offset, parts> copy{A, left, right, array_of(rows_.values)};
    if (is_new) {
      copy.row_map = array_of(rows_.graph.row_map);
      copy.columns = array_of(rows_.graph.entries);
    }
    for_each_index(label, exec, rows_.numRows() * parts, copy);
    if (!is_new) return Base::refresh_values(exec);
    Base::operator=(PlanAccess::with_hooks(exec, rows_, options, {}));
    for (const char* mode : modes) PlanAccess::prepare(*this, exec, mode);
  }

  std::size_t extra_bytes() const {
    return Base::extra_bytes() + rows_.graph.row_map.size() * sizeof(Offset) +
           rows_.values.size() * (sizeof(int) + sizeof(T));
  }

 private:
  CopiedRows<Exec, T, Offset> rows_;
};

}  // namespace rowfold::detail
