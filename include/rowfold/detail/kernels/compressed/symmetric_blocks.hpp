// Checks that a CSR matrix is made of dense square blocks, and equals its transpose in every bit.
#pragma once

#include <rowfold/detail/kernels/compressed/bits.hpp>
#include <rowfold/detail/kernels/kernel.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail {

/// Counts the blocks that are not whole, or whose mirror image differs.
template <class Matrix>
struct CheckBlocks {
  Matrix A;
  int size;
  /// Neighbouring threads that share a row of blocks.
  int threads;
  /// Rows from one checked row of blocks to the next.
  std::int64_t stride;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Count& misfits) const {
    const std::int64_t top = i / threads * stride, length = A.row_length(top);
    bool fits = length % size == 0;
    for (int r = 1; r < size; ++r) fits = fits && A.row_length(top + r) == length;
    for (std::int64_t k = i % threads * size; fits && k < length; k += threads * size) {
      fits = is_whole(top, k) && is_mirrored(top, k);
    }
    if (!fits) ++misfits.count;
  }

  KOKKOS_FUNCTION bool is_whole(std::int64_t top, std::int64_t k) const {
    const std::int64_t first = A.row_begin(top) + k, left = A.column(first);
    bool whole = left % size == 0 && (k == 0 || A.column(first - 1) < left);
    for (int r = 0; r < size; ++r) {
      for (int c = 0; c < size; ++c) whole &= A.column(A.row_begin(top + r) + k + c) == left + c;
    }
    return whole;
  }

  /// The mirror image's own thread checks that it is whole. Only the upper of the two compares
  /// values.
  KOKKOS_FUNCTION bool is_mirrored(std::int64_t top, std::int64_t k) const {
    const std::int64_t left = A.column(A.row_begin(top) + k), begin = A.row_begin(left);
    const std::int64_t found = first_where(
        begin, A.row_end(left), [&](std::int64_t other) { return A.column(other) >= top; });
    if (found == A.row_end(left) || A.column(found) != top) return false;
    for (int c = 0; c < size && left >= top; ++c) {
      const std::int64_t mirror = A.row_begin(left + c) + (found - begin);
      if (mirror + size > A.row_end(left + c)) return false;
      for (int r = 0; r < size; ++r) {
        if (!same_bits(A.values(mirror + r), A.values(A.row_begin(top + r) + k + c))) return false;
      }
    }
    return true;
  }
};

inline ValueFit no_symmetric_blocks() {
  return {false, "A is not symmetric in dense blocks"};
}

/// Most matrices that fail do so in a sample of their rows.
template <class Exec, class Matrix>
ValueFit find_symmetric_blocks(const Exec& exec, const Matrix& A, int size) {
  constexpr int threads = Backend<Exec>::gpu ? 8 : 1, samples = 64;
  if (A.rows != A.cols || A.rows % size != 0) return no_symmetric_blocks();
  for (const std::int64_t stride : {divide_up(A.rows / size, samples) * size, std::int64_t{size}}) {
    const auto misfits =
        reduce<Count>("rowfold::mirrored-blocks::check", exec, divide_up(A.rows, stride) * threads,
                      CheckBlocks<Matrix>{A, size, threads, stride});
    if (misfits.count > 0) return no_symmetric_blocks();
  }
  const std::string side = std::to_string(size);
  return {true, "A is symmetric, bit for bit, and made of dense blocks of " + side + " x " + side,
          0, true};
}

}  // namespace rowfold::detail
