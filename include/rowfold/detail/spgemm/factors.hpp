// The matrices of C = A * B, and the walk over a row's terms. A term is the product of an entry of
// A and one of B.
#pragma once

#include <rowfold/detail/matrix/csr_ref.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <type_traits>

namespace rowfold::detail::thin {

/// Consecutive positions or tasks.
struct Interval {
  std::int64_t begin, end;

  KOKKOS_FORCEINLINE_FUNCTION bool empty() const { return begin == end; }
};

/// The columns that fit in scratch at once. A walk over a row's terms also finds where the next
/// chunk starts, so that columns without a term cost nothing however wide B is.
struct Chunk {
  std::int64_t first;
  int columns;
};

/// Takes every `step`th item, from item `first` on.
struct Stride {
  int first = 0;
  int step = 1;
};

template <class Matrix>
struct Factors {
  using Scalar = typename Matrix::Scalar;

  Matrix A, B;

  /// Calls `visit(column - chunk.first, term)` for the terms of A's `entries` within the chunk.
  /// Returns the least column beyond it, or B's width. Without `Values`, no value is read.
  template <bool Values, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t walk(Interval entries, Stride over_a, Stride over_b,
                                                Chunk chunk, Visit visit) const {
    std::int64_t next = B.cols;
    for (std::int64_t i = entries.begin + over_a.first; i < entries.end; i += over_a.step) {
      const std::int64_t row = A.column(i);
      const std::int64_t end = B.row_end(row);
      const Scalar factor = Values ? load(A.values(i)) : Scalar(0);
      for (std::int64_t k = B.row_begin(row) + over_b.first; k < end; k += over_b.step) {
        take_term<Values>(factor, k, chunk, next, visit);
      }
    }
    return next;
  }

  /// The same terms in the same order, for one thread of a CPU, which would mispredict the end of
  /// each short row of B. So it lists a batch of terms without a branch, writing a whole run for
  /// each row and keeping only the row's length, and then takes them in one loop.
  template <bool Values, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t walk_in_batches(Interval entries, Chunk chunk,
                                                           Visit visit) const {
    using Position = std::make_unsigned_t<typename Matrix::Offset>;
    constexpr std::int64_t run = 8, batch = 128;
    Position positions[batch + run];  // In B.
    unsigned owners[batch + run];     // In A, from the batch's first entry.
    std::int64_t next = B.cols;
    for (std::int64_t i = entries.begin; i < entries.end;) {
      const std::int64_t first = i, stop = lesser(entries.end, first + batch);
      std::int64_t terms = 0;
      for (; i < stop && terms < batch; ++i) {
        const std::int64_t row = A.column(i), begin = B.row_begin(row);
        const std::int64_t length = B.row_end(row) - begin;
        if (length > run) break;
        for (unsigned k = 0; k < run; ++k) {
          positions[terms + k] = static_cast<Position>(static_cast<Position>(begin) + k);
          if (Values) owners[terms + k] = static_cast<unsigned>(i - first);
        }
        terms += length;
      }
      for (std::int64_t term = 0; term < terms; ++term) {
        take_term<Values>(Values ? A.values(first + owners[term]) : Scalar(0),
                          static_cast<std::int64_t>(positions[term]), chunk, next, visit);
      }
      if (i < stop && terms < batch) {  // A longer row of B has ended the batch.
        next = lesser(next, walk<Values>({i, i + 1}, {}, {}, chunk, visit));
        ++i;
      }
    }
    return next;
  }

 private:
  template <bool Values, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void take_term(const Scalar& factor, std::int64_t position,
                                             Chunk chunk, std::int64_t& next, Visit& visit) const {
    const std::int64_t column = B.column(position);
    const auto slot = static_cast<std::uint64_t>(column - chunk.first);
    if (slot < static_cast<std::uint64_t>(chunk.columns)) {
      visit(static_cast<unsigned>(slot),
            Values ? Scalar(factor * load(B.values(position))) : factor);
    } else if (column > chunk.first) {
      next = lesser(next, column);
    }
  }
};

/// C, as the kernels write it.
template <class Matrix>
struct Output {
  Array<typename Matrix::Offset> row_map;
  Array<typename Matrix::Ordinal> entries;
  Array<typename Matrix::Scalar> values;

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t position(std::int64_t row) const {
    return static_cast<std::int64_t>(row_map(row));
  }
  KOKKOS_FORCEINLINE_FUNCTION Interval positions(std::int64_t row) const {
    return {position(row), position(row + 1)};
  }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t column(std::int64_t position) const {
    return static_cast<std::int64_t>(entries(position));
  }
  KOKKOS_FORCEINLINE_FUNCTION void write(std::int64_t position, std::int64_t at_column,
                                         const typename Matrix::Scalar& value) const {
    entries(position) = static_cast<typename Matrix::Ordinal>(at_column);
    values(position) = value;
  }

  /// The leading `positions` that lie within the chunk, which starts at the first of them.
  KOKKOS_FORCEINLINE_FUNCTION Interval within(Interval positions, Chunk chunk) const {
    const auto beyond = [&](std::int64_t at) { return column(at) - chunk.first >= chunk.columns; };
    if (!beyond(positions.end - 1)) return positions;
    return {positions.begin, first_where(positions.begin, positions.end, beyond)};
  }
};

}  // namespace rowfold::detail::thin
