// A plan over a cycle's own copy of a matrix, which has int columns and no blocks.
#pragma once

#include <rowfold/csr.hpp>
#include <rowfold/detail/multigrid/scaling.hpp>
#include <rowfold/plan.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace rowfold::detail {

template <class Matrix, class T, class Offset, int Parts>
struct CopyEntries {
  Matrix A;
  Scale left, right;
  /// Each is empty if it is not to be written.
  Array<T> values;
  Array<Offset> row_map;
  Array<int> columns;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const std::int64_t row = i / Parts, start = entries_before(A, row);
    const int part = static_cast<int>(i % Parts), exponent = left(row);
    if (row_map.size() > 0 && part == 0)
      row_map(row + 1) = static_cast<Offset>(entries_before(A, row + 1));
    const auto copy = [&](std::int64_t k, std::int64_t column, const typename Matrix::Scalar& a) {
      if (values.size() > 0) values(start + k) = scaled<T>(a, exponent + right(column));
      if (columns.size() > 0) columns(start + k) = static_cast<int>(column);
    };
    for_each_entry(A, row, copy, part, Parts);
  }
};

template <class Exec, class T, class Offset>
using CopiedRows =
    Csr<Numbers<Exec, const Offset>, Numbers<Exec, const int>, Numbers<Exec, const T>>;

/// With `Borrows`, the caller vouches for A during every product, and A has no blocks and starts at
/// position zero. Only those of its arrays are then copied that have the wrong type.
template <class Exec, class T, class Offset, bool Borrows = false>
class CopiedPlan : public Plan<Exec, CopiedRows<Exec, T, Offset>> {
  using Base = Plan<Exec, CopiedRows<Exec, T, Offset>>;

 public:
  /// Takes left * A * right. The first call plans for products in those modes. In later ones, A
  /// must have the same pattern, in the same arrays.
  template <class Matrix>
  void take(const Exec& exec, const Matrix& A, Scale left, Scale right, const Options& options,
            const std::vector<const char*>& modes = {"N"}) {
    constexpr int parts = Backend<Exec>::gpu ? 8 : 1;
    const auto copy = [&](Array<Offset> row_map, Array<int> columns) {
      if (values_.size() == 0 && row_map.size() == 0) return;
      for_each_index(label, exec, scalar_rows(A) * parts,
                     CopyEntries<Matrix, T, Offset, parts>{A, left, right, array_of(values_),
                                                           row_map, columns});
    };
    if (is_planned_) {
      copy({}, {});
      return Base::refresh_values(exec);
    }
    const std::int64_t entries = A.nnz() * A.block * A.block;
    const auto rows = csr(scalar_rows(A), A.cols * A.block,
                          borrow_or_allocate(exec, A.row_map.data(), row_map_, scalar_rows(A) + 1),
                          borrow_or_allocate(exec, A.entries.data(), columns_, entries),
                          borrow_or_allocate(exec, A.values.data(), values_, entries));
    fill(exec, array_of(row_map_), Offset{0});
    copy(array_of(row_map_), array_of(columns_));
    Base::operator=(PlanAccess::with_hooks(exec, rows, options, {}));
    for (const char* mode : modes) PlanAccess::prepare(*this, exec, mode);
    is_planned_ = true;
  }

  std::size_t extra_bytes() const {
    return Base::extra_bytes() + row_map_.size() * sizeof(Offset) + columns_.size() * sizeof(int) +
           values_.size() * sizeof(T);
  }

 private:
  static constexpr const char* label = "rowfold::multigrid::copy";

  template <class Given, class Own>
  static Numbers<Exec, const typename Own::value_type> borrow_or_allocate(
      [[maybe_unused]] const Exec& exec, [[maybe_unused]] const Given* given,
      [[maybe_unused]] Own& own, std::int64_t count) {
    if constexpr (Borrows && std::is_same_v<Given, typename Own::value_type>) {
      return Numbers<Exec, const Given>(given, count);
    } else {
      return own = allocate<Own>(exec, label, count);
    }
  }

  bool is_planned_ = false;
  Numbers<Exec, Offset> row_map_;
  Numbers<Exec, int> columns_;
  Numbers<Exec, T> values_;
};

}  // namespace rowfold::detail
