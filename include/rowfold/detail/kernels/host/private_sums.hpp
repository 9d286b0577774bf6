// row-blocks' transposed product without atomics. The first share of A adds its terms into y, and
// each other share into a vector of its own. A second launch adds those to y.
#pragma once

#include <rowfold/detail/kernels/host/pieces.hpp>
#include <rowfold/detail/matrix/spans.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail {

/// Whole lines, so that no two threads write to one.
inline std::int64_t private_length(std::int64_t cols) {
  constexpr int line = 16;
  return divide_up(cols, line) * line;
}

template <class Y>
struct PrivateVectors {
  Y* data;
  std::int64_t length;
  std::int64_t count;

  Y* operator[](std::int64_t vector) const { return data + vector * length; }
};

template <class Matrix, class Ops>
struct PrivateScatterKernel {
  Matrix A;
  Spans spans;
  const SimdRoutines<Matrix, Ops>* routines;
  simd::Multivectors<SimdScalar<typename Ops::Y>> vectors;
  PrivateVectors<typename Ops::Y> sums;

  void operator()(std::int64_t span) const {
    auto own = vectors;
    if (span > 0) {
      own.y = {simd_pointer(sums[span - 1]), 1, 0};
      own.beta = {};
    }
    scatter_pieces(A, *routines, spans.start(A, span), spans.start(A, span + 1), 0, A.cols, own);
  }
};

template <class Y>
struct AddPrivateSumsKernel {
  static constexpr std::int64_t rows_each = 1024;

  Strided<Y> y;
  std::int64_t rows;
  PrivateVectors<Y> sums;

  void operator()(std::int64_t task) const {
    const std::int64_t first = task * rows_each, last = lesser(first + rows_each, rows);
    const Strided<Y> own = y;  // A copy that no store can alias.
    for (std::int64_t vector = 0; vector < sums.count; ++vector) {
      const Y* part = sums[vector];
      for (std::int64_t row = first; row < last; ++row) own(row, 0) += part[row];
    }
  }
};

/// For one vector. `room` has `private_length` elements for each of the shares but the first.
template <class Exec, class Matrix, class Ops>
void scatter_privately(const Exec& exec, const Matrix& A, int shares, char* room, const Ops& ops) {
  using Y = typename Ops::Y;
  static const std::string label = "rowfold::row-blocks::scatter";
  static const std::string adding = "rowfold::row-blocks::add_private_sums";
  const std::int64_t work = A.rows + A.nnz();
  const Spans spans{divide_up(work, shares), 0};
  const std::int64_t count = spans.count(A.rows, A.nnz());
  const PrivateVectors<Y> sums{reinterpret_cast<Y*>(room), private_length(A.cols), count - 1};
  for_each_on_threads(
      label, exec, count,
      PrivateScatterKernel<Matrix, Ops>{A, spans, simd::table(), simd_operands(ops), sums});
  const AddPrivateSumsKernel<Y> add{ops.y, A.cols, sums};
  for_each_on_host(adding, exec, divide_up(A.cols, add.rows_each), A.cols * sums.count, add);
}

}  // namespace rowfold::detail
