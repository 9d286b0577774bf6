// row-blocks' transposed product: a thread adds its span's terms into y.
//
// With vector routines, each span first scales a range of y and adds the terms that fall within it,
// which needs no atomics. Near the diagonal those are nearly all. A second launch adds the rest.
#pragma once

#include <rowfold/detail/kernels/host/pieces.hpp>
#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/matrix/spans.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail {

/// The first column of the range of the span that starts in that row.
template <class Matrix>
KOKKOS_FUNCTION std::int64_t first_own_column(const Matrix& A, std::int64_t row) {
  return row * A.cols / A.rows;
}

template <class Matrix, class Ops>
struct OwnColumnsKernel {
  Matrix A;
  Spans spans;
  const SimdRoutines<Matrix, Ops>* routines;
  simd::Multivectors<SimdScalar<typename Ops::Y>> vectors;

  void operator()(std::int64_t span) const {
    const Coordinate from = spans.start(A, span);
    const Coordinate to = spans.start(A, span + 1);
    scatter_pieces(A, *routines, from, to, first_own_column(A, from.row),
                   first_own_column(A, to.row), vectors);
  }
};

template <class Matrix, class Ops>
struct SpanScatterKernel {
  Matrix A;
  Spans spans;
  Ops ops;
  bool alone;  ///< One span needs no atomics.
  bool skips_own;

  KOKKOS_FUNCTION void operator()(std::int64_t span) const {
    const Coordinate from = spans.start(A, span);
    const Coordinate to = spans.start(A, span + 1);
    const std::int64_t first = skips_own ? first_own_column(A, from.row) : 0;
    const std::int64_t last = skips_own ? first_own_column(A, to.row) : 0;
    const Ops own = ops;
    std::int64_t row = from.row;
    for (std::int64_t position = from.position; position < to.position; ++position) {
      const std::int64_t column = A.column(position);
      if (static_cast<std::uint64_t>(column - first) < static_cast<std::uint64_t>(last - first)) {
        continue;
      }
      while (A.row_end(row) <= position) ++row;
      if (A.block == 1) {
        const auto a = A.values(position);
        add(own, column, [&](int vector) { return own.term(a, row, vector); });
      } else {
        add_block(own, position, row, column);
      }
    }
  }

 private:
  template <class Term>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Ops& own, std::int64_t column, Term term) const {
    for (int vector = 0; vector < own.vectors(); ++vector) {
      if (alone) {
        own.y(column, vector) += own.alpha * term(vector);
      } else {
        own.add(column, vector, term(vector));
      }
    }
  }

  KOKKOS_FUNCTION void add_block(const Ops& own, std::int64_t position, std::int64_t row,
                                 std::int64_t column) const {
    const std::int64_t size = A.block;
    for (std::int64_t j = 0; j < size; ++j) {
      add(own, column * size + j, [&](int vector) {
        typename Ops::Y sum(0);
        for (std::int64_t i = 0; i < size; ++i) {
          sum += own.term(A.values((position * size + i) * size + j), row * size + i, vector);
        }
        return sum;
      });
    }
  }
};

/// For entries or for blocks.
template <class Exec, class Matrix, class Ops>
void scatter_spans(const Exec& exec, const Matrix& A, const Ops& ops) {
  static const std::string label = "rowfold::row-blocks::scatter";
  const std::int64_t items = A.rows + A.nnz();
  const bool alone = items * A.block * A.block < least_threaded_work;
  const std::int64_t share = divide_up(items, alone ? 1 : Backend<Exec>::processors(exec));
  const Spans spans{Backend<Exec>::gpu ? 32 : share, 0};
  const std::int64_t count = spans.count(A.rows, A.nnz());
  SpanScatterKernel<Matrix, Ops> rest{A, spans, ops, count == 1, false};
  if constexpr (vectorizable<Exec, Matrix, Ops>) {
    if (const SimdRoutines<Matrix, Ops>* routines = routines_for(A)) {
      for_each_on_host(label, exec, count, count == 1 ? 0 : least_threaded_work,
                       OwnColumnsKernel<Matrix, Ops>{A, spans, routines, simd_operands(ops)});
      if (count == 1) return;
      rest.skips_own = true;
    }
  }
  if (!rest.skips_own) scale(exec, ops);
  for_each_index(label, exec, count, rest);
}

}  // namespace rowfold::detail
