// The transposed product of merge-path and checked-tiles: a warp adds one span's terms into y with
// atomics.
#pragma once

#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/matrix/span_hints.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail {

/// The lanes hold a row end each, and every entry finds its row by a search among them.
template <class Matrix, class Ops>
struct MergeScatterKernel {
  static constexpr int run = 4;

  Matrix A;
  SpanHints<typename Matrix::Graph> hints;
  Ops ops;

  template <class Warp>
  KOKKOS_FUNCTION void operator()(const Warp& warp, std::int64_t span) const {
    const auto found = hints.find(warp, A, span);
    const SpanEnds ends{found.from.place(), found.to.place()};
    const std::int64_t origin = ends.from.position;
    int done = 0;
    for (std::int64_t row = ends.from.row; origin + done < ends.to.position; row += Warp::lanes) {
      PerLane<int, Warp> row_ends;
      for (int lane : warp) {
        const std::int64_t end =
            row + lane < ends.to.row ? A.row_end(row + lane) : ends.to.position;
        row_ends[lane] = static_cast<int>(end - origin);
      }
      const int end = warp.read(row_ends, Warp::lanes - 1);
      for (; done < end; done += Warp::lanes * run) {
        for (int lane : warp) scatter_run(warp, origin, done + lane, end, row, row_ends);
      }
      done = end;
    }
  }

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void scatter_run(const Warp& warp, std::int64_t origin, int first,
                                               int end, std::int64_t first_row,
                                               const PerLane<int, Warp>& row_ends) const {
    Run<typename Matrix::Scalar, run> values;
    Run<typename Matrix::Index, run> columns;
    Run<int, run> rows{};
    ROWFOLD_UNROLL
    for (int k = 0; k < run; ++k) {
      const int entry = lesser(first + k * Warp::lanes, end - 1);
      values[k] = load<Reuse::never>(A.values(origin + entry));
      columns[k] = A.column(origin + entry);
      ROWFOLD_UNROLL
      for (int step = Warp::lanes / 2; step > 0; step /= 2) {
        if (warp.read(row_ends, rows[k] + step - 1) <= entry) rows[k] += step;
      }
    }
    for (int vector = 0; vector < ops.vectors(); ++vector) {
      Run<typename Ops::Y, run> terms;
      ROWFOLD_UNROLL
      for (int k = 0; k < run; ++k) terms[k] = ops.term(values[k], first_row + rows[k], vector);
      ROWFOLD_UNROLL
      for (int k = 0; k < run; ++k) {
        if (first + k * Warp::lanes < end) ops.add(columns[k], vector, terms[k]);
      }
    }
  }
};

/// Atomics need no row to be whole, so the spans may start anywhere.
template <class Exec, class Matrix, class Ops>
void scatter_by_warps(const std::string& label, const Exec& exec, const Matrix& A,
                      const SpanHints<typename Matrix::Graph>& hints, const Ops& ops) {
  scale(exec, ops);
  for_each_warp<1280>(label, exec, hints.spans.count(A.rows, A.nnz()),
                      MergeScatterKernel<Matrix, Ops>{A, hints, ops});
}

}  // namespace rowfold::detail
