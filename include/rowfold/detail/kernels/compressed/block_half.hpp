// The upper half of a symmetric CSR matrix that is made of dense square blocks, for warps.
//
// A slice holds as many rows of blocks as a warp has lanes for, with a lane for each column of a
// block. In each step it takes the next block of each of its rows.
#pragma once

#include <rowfold/detail/kernels/kernel.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail {

template <class Matrix, int Lanes>
struct BlockHalf {
  static constexpr int no_block = -1;

  int size = 1;
  int abreast = Lanes;  ///< Rows of blocks in a slice.
  Array<std::int64_t> first_steps;
  Array<int> columns;  ///< Each block's first, by step and then by row of blocks.
  Array<typename Matrix::Scalar> values;  ///< By step, then by row within the block, then by lane.

  /// Where a row's entries reach the block on the diagonal. Its columns ascend.
  KOKKOS_FUNCTION std::int64_t upper_begin(const Matrix& A, std::int64_t row) const {
    return first_where(A.row_begin(row), A.row_end(row), [&](std::int64_t position) {
      return A.column(position) >= row - row % size;
    });
  }
};

template <class Matrix, class Half>
struct CountBlockSteps {
  Matrix A;
  Half half;

  KOKKOS_FUNCTION void operator()(std::int64_t slice) const {
    const std::int64_t height = half.abreast * half.size,
                       end = lesser((slice + 1) * height, A.rows);
    std::int64_t longest = 0;
    for (std::int64_t row = slice * height; row < end; row += half.size) {
      longest = greater(longest, A.row_end(row) - half.upper_begin(A, row));
    }
    half.first_steps(slice) = longest / half.size;
  }
};

template <class Matrix, class Half>
struct FillBlockHalf {
  Matrix A;
  Half half;

  template <class Warp>
  KOKKOS_FUNCTION void operator()(const Warp& warp, std::int64_t slice) const {
    const int size = half.size;
    for (int lane : warp) {
      const int nth = lane / size, j = lane % size;
      if (nth >= half.abreast) continue;
      const std::int64_t top = (slice * half.abreast + nth) * size;
      const std::int64_t length = top < A.rows ? A.row_length(top) : 0;
      std::int64_t k = top < A.rows ? half.upper_begin(A, top) - A.row_begin(top) : 0;
      for (std::int64_t step = half.first_steps(slice); step < half.first_steps(slice + 1);
           ++step, k += size) {
        if (j == 0)
          half.columns(step * half.abreast + nth) =
              k < length ? static_cast<int>(A.column(A.row_begin(top) + k)) : half.no_block;
        for (int i = 0; i < size && k < length; ++i) {
          half.values((step * size + i) * Warp::lanes + lane) =
              A.values(A.row_begin(top + i) + k + j);
        }
      }
    }
  }
};

}  // namespace rowfold::detail
