// row-blocks without plan data: a thread sums its span row by row.
#pragma once

#include <rowfold/detail/epilogue/sweep.hpp>
#include <rowfold/detail/kernels/host/host.hpp>
#include <rowfold/detail/kernels/host/open_rows.hpp>
#include <rowfold/detail/kernels/host/pieces.hpp>
#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/matrix/spans.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstdint>
#include <string>

namespace rowfold::detail {

template <class Matrix, class Ops>
struct RowBlocksKernel {
  using Open = OpenRow<typename Ops::Y, Ops::width>;

  Matrix A;
  Spans spans;
  Ops ops;
  Open* open_rows = nullptr;

  KOKKOS_FUNCTION void operator()(std::int64_t span) const {
    const Coordinate from = spans.start(A, span);
    const Coordinate to = spans.start(A, span + 1);
    const Ops own = ops;  // A copy that no store to y can alias.
    A.with_values([&](auto value_at) {
      const auto sum_up = [&](std::int64_t begin, std::int64_t end) {
        Open part{to.row, {}};
        for (std::int64_t position = begin; position < end; ++position) {
          const auto a = value_at(position);
          const auto column = A.column(position);
          own.for_each_vector(
              [&](int vector) { part.sums[vector] += own.term(a, column, vector); });
        }
        return part;
      };
      std::int64_t begin = from.position;
      for (std::int64_t row = from.row; row < to.row; ++row) {
        const std::int64_t end = A.row_end(row);
        const auto whole = sum_up(begin, end);
        own.for_each_vector([&](int vector) { own.finish(row, vector, whole.sums[vector]); });
        begin = end;
      }
      if (begin < to.position) open_rows[span] = sum_up(begin, to.position);
    });
  }
};

/// The most sums of a row that the vector routines take.
template <class Y>
inline constexpr int most_row_sums = simd::widest_row / sizeof(Y);

/// The same by a vector routine, for entries or for blocks. An open row has at most `Sums` sums.
template <class Matrix, class Ops, int Sums>
struct VectorRowsKernel {
  using Y = typename Ops::Y;
  using Open = OpenRow<Y, Sums>;

  Matrix A;
  Spans spans;
  Ops ops;
  decltype(SimdRoutines<Matrix, Ops>::rows) routine;
  /// Their x may be a copy of that in `ops`.
  simd::Multivectors<SimdScalar<Y>> vectors;
  bool cached = false;
  const simd::DenseRuns* dense = nullptr;
  simd::Loop loop = {};
  Open* open_rows = nullptr;

  void operator()(std::int64_t span) const {
    Coordinate from = spans.start_at_a_line(A, span);
    const Coordinate to = spans.start_at_a_line(A, span + 1);
    Open open;
    if (takes_a_step(ops)) {
      const std::int64_t few = greater<std::int64_t>(sweep_rows / ops.vectors(), 64);
      while (from.row < to.row) {
        const std::int64_t last = lesser(from.row + few, to.row);
        const Coordinate next{last, A.row_begin(last)};
        sum(from, next, open);
        sweep(ops, from.row, last);
        from = next;
      }
      return;
    }
    sum(from, to, open);
    if (Spans::cuts_a_row(A, to)) open_rows[span] = open;
  }

  void sum(Coordinate from, Coordinate to, Open& open) const {
    const auto span = simd_rows(A, from, to, cached, dense, loop);
    if constexpr (has_wide_columns<Matrix>) {
      sum_wide(span, open);
    } else {
      routine(span, vectors, simd_pointer(open.sums));
    }
    open.row = to.row;
  }

  template <class Span>
  void sum_wide(const Span& span, Open& open) const {
    if constexpr (Sums == 1 && !is_complex<Y>) {
      if (span.entries == nullptr && loop == simd::Loop::plain && !A.permuted() &&
          has_contiguous_routines(ops)) {
        const auto* columns = reinterpret_cast<const std::int64_t*>(A.entries.data());
        open.sums[0] = simd::routines<typename Matrix::Scalar, Y>()->wide_rows(
            span, columns, simd_operands(ops, 0));
        return;
      }
    }
    Open before{-1, {}};  // What the pieces so far have left of a row.
    for_each_piece(A, span, [&](const Span& piece) {
      routine(piece, vectors, simd_pointer(open.sums));
      if (before.row == piece.end_row) {
        for (int k = 0; k < A.block * ops.vectors(); ++k) open.sums[k] += before.sums[k];
      } else {
        before.add_to_y(A.block, ops);
      }
      before.row = Spans::cuts_a_row(A, {piece.end_row, piece.end}) ? piece.end_row : -1;
      if (before.row >= 0) std::copy_n(open.sums, A.block * ops.vectors(), before.sums);
    });
  }
};

/// `x` holds what ops.x does, perhaps in another layout.
template <class Exec, class Matrix, class Ops>
void sum_by_rows(const std::string& label, const Exec& exec, const Matrix& A, Spans spans,
                 const Ops& ops, [[maybe_unused]] Strided<const typename Ops::X> x,
                 [[maybe_unused]] const simd::DenseRuns* dense, [[maybe_unused]] simd::Loop loop) {
  if constexpr (vectorizable<Exec, Matrix, Ops>) {
    if (const SimdRoutines<Matrix, Ops>* routines = routines_for(A)) {
      constexpr int sums = Ops::width == 1 ? 1 : most_row_sums<typename Ops::Y>;
      VectorRowsKernel<Matrix, Ops, sums> kernel{
          A, spans, ops, routines->rows, simd_operands(ops), stays_cached(exec, A), dense, loop};
      kernel.vectors.x = simd_multivector(x);
      return run_row_spans(label, exec, kernel);
    }
  }
  run_row_spans(label, exec, RowBlocksKernel<Matrix, Ops>{A, spans, ops});
}

}  // namespace rowfold::detail
