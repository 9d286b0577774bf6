// The passes over A's rows that make C. Each kernel that takes a row at a time runs them with a
// worker of its own.
//
// A worker is a thread or a team with a chunk of sums in scratch. For some entries of A it offers
//   count(entries)                     the number of columns that have a term;
//   multiply(entries, emit)            emit(rank, column, sum) for each of those columns;
//   refresh(entries, C, positions)     the sums of the columns that C lists at those positions;
// and `leads()` holds in just one of its threads.
#pragma once

#include <rowfold/detail/spgemm/factors.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail::thin {

template <class Matrix>
struct RowPass {
  Output<Matrix> C;
  std::int64_t shortest_cut;

  /// None for a row that is cut into pieces, which have a pass of their own.
  KOKKOS_FORCEINLINE_FUNCTION Interval entries(const Matrix& A, std::int64_t row) const {
    const Interval all{A.row_begin(row), A.row_end(row)};
    return all.end - all.begin < shortest_cut ? all : Interval{0, 0};
  }
};

/// Leaves each row's length in C's row_map. A row is no longer than B has entries, so it fits.
template <class Matrix>
struct CountRows : RowPass<Matrix> {
  static constexpr const char* name = "count";
  static constexpr bool sums = false;

  template <class Worker>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Worker& worker, const Matrix& A,
                                              std::int64_t row) const {
    const Interval entries = this->entries(A, row);
    const std::int64_t length = entries.empty() ? 0 : worker.count(entries);
    if (worker.leads()) this->C.row_map(row) = static_cast<typename Matrix::Offset>(length);
  }
};

template <class Matrix>
struct FillRows : RowPass<Matrix> {
  static constexpr const char* name = "fill";
  static constexpr bool sums = true;

  template <class Worker>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Worker& worker, const Matrix& A,
                                              std::int64_t row) const {
    const Interval entries = this->entries(A, row);
    if (entries.empty()) return;
    const std::int64_t first = this->C.positions(row).begin;
    worker.multiply(entries, [&](std::int64_t rank, std::int64_t column, const auto& sum) {
      this->C.write(first + rank, column, sum);
    });
  }
};

template <class Matrix>
struct RefreshRows : RowPass<Matrix> {
  static constexpr const char* name = "refresh";
  static constexpr bool sums = true;

  template <class Worker>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Worker& worker, const Matrix& A,
                                              std::int64_t row) const {
    const Interval entries = this->entries(A, row);
    if (!entries.empty()) worker.refresh(entries, this->C, this->C.positions(row));
  }
};

}  // namespace rowfold::detail::thin
