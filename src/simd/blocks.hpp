// Sums a span of a BsrMatrix. Registers run along the rows of each block, as they lie in memory.
#pragma once

#include "packs.hpp"
#include "registers.hpp"
#include "runs.hpp"

#include <rowfold/detail/backend/simd.hpp>

#include <cstddef>
#include <cstdint>

namespace rowfold::detail::simd {

template <class V, class T>
constexpr int piece_within(int count) {
  int width = widest_pack<V, T>;
  while (width > count) width /= 2;
  return count == 3 ? 3 : width;
}

/// The sums over the columns from `First` on, of blocks of side `Size`. The columns are cut into
/// powers of two, whose loads need no mask. Only three are faster in one piece.
template <class V, class T, int Size, int First = 0>
struct BlockSums {
  static constexpr int width = piece_within<V, T>(Size - First);
  using Piece = Pack<V, T, width>;

  typename Piece::Values of_row[Size] = {};
  BlockSums<V, T, Size, First + width> rest;

  template <class A>
  void add(const A* block, const T* x, std::int64_t stride) {
    const auto factors = stride == 1
                             ? Piece::load(x + First)
                             : Piece::each([&](std::size_t k) { return x[(First + k) * stride]; });
#pragma GCC unroll 8
    for (int i = 0; i < Size; ++i) of_row[i] += Piece::load(block + i * Size + First) * factors;
    rest.add(block, x, stride);
  }

  T total(int i) const {
    constexpr int count = sizeof(of_row[i]) / sizeof(T);
    T lanes[count];
    Pack<V, T, count>::store(lanes, of_row[i]);
#pragma GCC unroll 4
    for (int half = count / 2; half > 0; half /= 2) {
#pragma GCC unroll 4
      for (int lane = 0; lane < half; ++lane) lanes[lane] += lanes[lane + half];
    }
    return First + width < Size ? lanes[0] + rest.total(i) : lanes[0];
  }
};

template <class V, class T, int Size>
struct BlockSums<V, T, Size, Size> {
  void add(const void*, const T*, std::int64_t) {}
  T total(int) const { return 0; }
};

/// Calls `take(i, sum)` for each row of the blocks at [position, end).
template <class V, int Size, class A, class T, class Take>
void sum_block_row(const Rows<A>& span, std::int64_t position, std::int64_t end, const T* x,
                   std::int64_t stride, Take take) {
  constexpr int per_line = 64 / sizeof(A);
  if constexpr (Size > 0) {
    BlockSums<V, T, Size> sums;
    for (; position < end; ++position) {
      const A* block = span.values + position * Size * Size;
#pragma GCC unroll 8
      for (int k = 0; k < Size * Size; k += per_line) fetch_ahead<V, Cache::l1>(block + k, 2048);
      sums.add(block, x + std::int64_t{span.entries[position]} * Size * stride, stride);
    }
#pragma GCC unroll 8
    for (int i = 0; i < Size; ++i) take(i, sums.total(i));
  } else {  // Of any size.
    const std::int64_t size = span.block;
    typename V::Values sums[widest_row / sizeof(T)];
    for (int i = 0; i < size; ++i) sums[i] = typename V::Values{};
    for (; position < end; ++position) {
      const A* block = span.values + position * size * size;
      for (std::int64_t j = 0; j < size; j += V::lanes) {
        const unsigned mask = first_lanes<V>(size - j);
        const T* own = x + (span.entries[position] * size + j) * stride;
        const auto factors =
            stride == 1 ? V::load(own, mask) : Pack<V, T, V::lanes>::each([&](std::size_t k) {
              return (mask >> k & 1) != 0 ? own[k * stride] : 0;
            });
        for (int i = 0; i < size; ++i) {
          stream_ahead<V>(block + i * size + j);
          sums[i] += V::load(block + i * size + j, mask) * factors;
        }
      }
    }
    for (int i = 0; i < size; ++i) take(i, V::sum(sums[i]));
  }
}

template <class V, int Size, class A, class T>
__attribute__((noinline)) ROWFOLD_FLATTEN void sum_blocks(const Rows<A>& rows,
                                                          const Multivectors<T>& vectors,
                                                          int vector, T* open) {
  const Rows<A> span = rows;  // Copies that no store to y can alias.
  const Multivectors<T> v = vectors;
  const T* x = v.x.data + vector * v.x.vector_stride;
  T* y = v.y.data + vector * v.y.vector_stride;
  std::int64_t begin = span.begin;
  for (std::int64_t row = span.first_row; row <= span.end_row; ++row) {
    const bool ends = row < span.end_row;
    const std::int64_t end = ends ? position_at<V>(span.row_map, row + 1) : span.end;
    sum_block_row<V, Size>(span, begin, end, x, v.x.row_stride, [&](int i, T sum) {
      if (ends) return finish_element<V>(v, y + (row * span.block + i) * v.y.row_stride, sum);
      open[i * v.count + vector] = sum;
    });
    begin = end;
  }
}

/// Blocks up to this size have loops of their own.
inline constexpr int largest_unrolled_block = 8;

template <class V, int Size = largest_unrolled_block, class A, class T>
void sum_blocks_by_size(const Rows<A>& span, const Multivectors<T>& v, int vector, T* open) {
  if constexpr (Size == 1) {
    sum_blocks<V, 0>(span, v, vector, open);
  } else if (span.block == Size) {
    sum_blocks<V, Size>(span, v, vector, open);
  } else {
    sum_blocks_by_size<V, Size - 1>(span, v, vector, open);
  }
}

template <class V, class A, class T>
void blocks(const Rows<A>& span, const Multivectors<T>& v, T* open) {
  const ClearUpperHalves<V> on_return;
  if (v.count == 1) return sum_blocks_by_size<V>(span, v, 0, open);
  for_each_run<V>(span, cached_rows<V>(span), [&](const Rows<A>& run) {
    for (int vector = 0; vector < v.count; ++vector) sum_blocks_by_size<V>(run, v, vector, open);
  });
}

}  // namespace rowfold::detail::simd
