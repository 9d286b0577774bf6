// row-blocks with tiles' plan data: a thread sums its span by segments of a vector register, so
// that no branch depends on the length of a row.
#pragma once

#include <rowfold/detail/epilogue/sweep.hpp>
#include <rowfold/detail/kernels/host/host.hpp>
#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/kernels/tiles/tile_data.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail {

template <class Matrix, class Ops>
struct VectorSegmentsKernel {
  using Y = typename Ops::Y;

  Matrix A;  ///< From its first entry on.
  TileData<Matrix> data;
  Ops ops;
  const SimdRoutines<Matrix, Ops>* routines;
  bool cached;
  simd::Codes codes;

  void operator()(std::int64_t span) const {
    const auto from = data.starts(span), to = data.starts(span + 1);
    const simd::Span<typename Matrix::Scalar> share{from.row,
                                                    to.row,
                                                    static_cast<std::int64_t>(from.position),
                                                    static_cast<std::int64_t>(to.position),
                                                    columns_as_int(A),
                                                    A.values.data(),
                                                    cached};
    const simd::Marks marks{data.row_ends.words.data(), data.filled_rows.words.data(),
                            data.narrow.pages_of(span), data.narrow.codes.data(),
                            codes.part_of(span),        codes.block};
    const Y part = routines->segments(share, marks, simd_operands(ops, 0));
    if (to.cuts()) data.cut_rows.template part<Y>(span, 0) = part;
    sweep(ops, from.row, to.row);
  }
};

/// Adds, in order, what spans have left for the rows that they did not finish.
template <class Matrix, class Ops>
void add_cut_rows(const TileData<Matrix>& data, const Ops& ops) {
  for (std::int64_t span = 0; data.cut_rows.any() && span < data.spans(); ++span) {
    const auto& end = data.starts(span + 1);
    if (!end.cuts()) continue;
    ops.y(end.row, 0) += ops.alpha * data.cut_rows.template part<typename Ops::Y>(span, 0);
  }
}

template <class Exec, class Matrix, class Ops>
void sum_by_segments(const std::string& label, const Exec& exec, const Matrix& A,
                     const TileData<Matrix>& data, const Ops& ops, simd::Codes codes = {}) {
  const VectorSegmentsKernel<Matrix, Ops> functor{A.from_first(),        data, ops, simd::table(),
                                                  stays_cached(exec, A), codes};
  for_each_on_host(label, exec, data.spans(), A.rows + A.nnz(), tallied(functor));
  add_cut_rows(data, ops);
}

}  // namespace rowfold::detail
