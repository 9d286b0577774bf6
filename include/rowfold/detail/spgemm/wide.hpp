// The product with a B so wide that a row of C would take many chunks, each with a walk over all
// the row's terms. C's pattern then comes from sorting the terms. For the values each term searches
// its row of C, and is added there, so a refresh needs no memory.
#pragma once

#include <rowfold/detail/backend/memory.hpp>
#include <rowfold/detail/parallel/launch.hpp>
#include <rowfold/detail/spgemm/selector.hpp>
#include <rowfold/detail/spgemm/sorted_terms.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail::thin {

/// Hashes each term's chunk to one bit of a word. A row that is too long for a thread to read alone
/// is taken to be scattered.
template <class Matrix>
struct FindScatteredRow {
  static constexpr std::int64_t most_reads = 4096;

  Factors<Matrix> factors;
  int chunk_shift;

  KOKKOS_FUNCTION bool scattered(std::int64_t row) const {
    const Matrix &A = factors.A, &B = factors.B;
    std::uint64_t chunks = 0;
    std::int64_t reads = 0;
    for (std::int64_t i = A.row_begin(row); i < A.row_end(row); ++i) {
      const std::int64_t b_row = A.column(i), begin = B.row_begin(b_row), end = B.row_end(b_row);
      reads += 1 + end - begin;
      if (reads > most_reads) return true;
      for (std::int64_t k = begin; k < end; ++k) {
        const auto chunk = static_cast<std::uint64_t>(B.column(k)) >> chunk_shift;
        chunks |= std::uint64_t{1} << (chunk * 0x9E3779B97F4A7C15U >> 58);
      }
    }
    return count_bits(chunks) > most_walks;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t row, int& found) const {
    if (found == 0 && scattered(row)) found = 1;
  }
};

/// Whether some row may have terms in more than `most_walks` chunks. A banded B has no such row,
/// however wide it is, and is multiplied faster in chunks.
template <class Exec, class Matrix>
bool has_scattered_row(const Exec& exec, const Factors<Matrix>& factors, int chunk) {
  const FindScatteredRow<Matrix> find{factors, highest_bit(static_cast<unsigned>(chunk))};
  int found = 0;
  Kokkos::parallel_reduce("rowfold::spgemm::wide::find", Range<Exec>(exec, 0, factors.A.rows), find,
                          found);
  return found != 0;
}

template <class Matrix>
struct CountSortedRows {
  TermBatch<Matrix> batch;
  Output<Matrix> C;

  KOKKOS_FUNCTION void operator()(std::int64_t nth) const {
    const std::int64_t row = batch.rows.begin + nth;
    const Interval own = batch.indices_of(row);
    C.row_map(row) = static_cast<typename Matrix::Offset>(
        own.empty() ? 0 : batch.ranks(own.end - 1) - batch.ranks(own.begin) + 1);
  }
};

/// Leaves each row's length in C's row_map.
template <class Exec, class Matrix>
void count_sorted_rows(const Exec& exec, SortedTerms<Exec, Matrix>& terms,
                       const Output<Matrix>& C) {
  terms.for_each_batch([&](const TermBatch<Matrix>& batch) {
    for_each_index("rowfold::spgemm::wide::count", exec, batch.rows.end - batch.rows.begin,
                   CountSortedRows<Matrix>{batch, C});
  });
}

template <class Matrix>
struct ListSortedColumns {
  TermBatch<Matrix> batch;
  Output<Matrix> C;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (!batch.closes(i)) return;
    C.entries(C.position(batch.rows.begin) + batch.ranks(i)) =
        static_cast<typename Matrix::Ordinal>(batch.column(i));
  }
};

template <class Exec, class Matrix>
void list_sorted_columns(const Exec& exec, SortedTerms<Exec, Matrix>& terms,
                         const Output<Matrix>& C) {
  terms.for_each_batch([&](const TermBatch<Matrix>& batch) {
    for_each_index("rowfold::spgemm::wide::list", exec, batch.terms,
                   ListSortedColumns<Matrix>{batch, C});
  });
}

template <class Matrix>
struct TermSearch {
  using Scalar = typename Matrix::Scalar;

  Factors<Matrix> factors;
  Output<Matrix> C;

  /// Calls `add(sum, term)` for the terms of an entry of A, whose row of C has these positions.
  template <class Add>
  KOKKOS_FORCEINLINE_FUNCTION void add_terms(std::int64_t entry, Stride over_b, Interval positions,
                                             Add add) const {
    const Matrix &A = factors.A, &B = factors.B;
    const std::int64_t row = A.column(entry), end = B.row_end(row);
    const Scalar factor = load(A.values(entry));
    for (std::int64_t k = B.row_begin(row) + over_b.first; k < end; k += over_b.step) {
      const std::int64_t column = B.column(k);
      const std::int64_t place =
          last_where(positions.begin, positions.end - positions.begin,
                     [&](std::int64_t at) { return C.column(at) <= column; });
      add(C.values(place), Scalar(factor * load(B.values(k))));
    }
  }
};

template <class Matrix>
struct SearchByRow : TermSearch<Matrix> {
  using Scalar = typename Matrix::Scalar;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const Matrix& A = this->factors.A;
    const Interval positions = this->C.positions(row);
    for (auto at = positions.begin; at < positions.end; ++at) this->C.values(at) = Scalar(0);
    for (std::int64_t entry = A.row_begin(row); entry < A.row_end(row); ++entry) {
      this->add_terms(entry, {}, positions, [](Scalar& sum, const Scalar& term) { sum += term; });
    }
  }
};

template <class Matrix>
struct SearchByEntry : TermSearch<Matrix> {
  using Scalar = typename Matrix::Scalar;

  int entry_shift;  ///< 2^entry_shift threads share an entry of A.

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const Matrix& A = this->factors.A;
    const std::int64_t entry = A.row_begin(0) + (thread >> entry_shift);
    const int sharers = 1 << entry_shift;
    this->add_terms(entry, {static_cast<int>(thread & (sharers - 1)), sharers},
                    this->C.positions(A.row_of(entry)),
                    [](Scalar& sum, const Scalar& term) { add_to_result(sum, term); });
  }
};

/// Writes C's values. Only row-per-thread does without atomics, and so adds in a fixed order.
template <class Exec, class Matrix>
void sum_by_search(const Exec& exec, const Factors<Matrix>& factors, const Output<Matrix>& C,
                   const Choice& choice) {
  static const std::string label = "rowfold::spgemm::wide::sum";
  const TermSearch<Matrix> search{factors, C};
  if (choice.kernel == Kernel::row_per_thread) {
    launch(label, Range<Exec, Kokkos::Schedule<Kokkos::Dynamic>>(exec, 0, factors.A.rows),
           SearchByRow<Matrix>{search});
  } else {
    const int shift = choice.wide.entry_shift;
    fill(exec, C.values, typename Matrix::Scalar(0));
    for_each_index(label, exec, factors.A.nnz() << shift, SearchByEntry<Matrix>{search, shift});
  }
}

}  // namespace rowfold::detail::thin
