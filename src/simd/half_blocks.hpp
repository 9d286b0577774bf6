// Multiplies by the kept half of a symmetric matrix of blocks. A register holds a row of a block.
// Its spare lanes hold what follows in memory, and never reach y.
#pragma once

#include "packs.hpp"
#include "registers.hpp"

#include <rowfold/detail/backend/simd.hpp>

#include <cstddef>
#include <cstdint>

namespace rowfold::detail::simd {

template <class V, class T, int Size>
ROWFOLD_FLATTEN void sum_half_blocks(const HalfBlocks<T> A, std::int64_t first, std::int64_t last,
                                     const Vectors<T> v) {
  constexpr int padded = pending_width(Size);
  constexpr int width = padded < V::lanes ? padded : V::lanes, packs = padded / width;
  using P = Pack<V, T, width>;

  for (std::int64_t row = first; row < last; ++row) {
    typename P::Values sums[Size] = {};
    T own[Size];
    for (int r = 0; r < Size; ++r) own[r] = v.x[row * Size + r];
    const auto add = [&](std::int64_t block, bool mirrored) {
      const T* values = A.values + block * Size * Size;
      const std::int64_t column = A.columns[block];
      for (unsigned byte = 0; byte < sizeof(T) * Size * Size; byte += 48)
        fetch_ahead<V>(values, 4096 + byte);
#pragma GCC unroll 2
      for (int pack = 0; pack < packs; ++pack) {
        const auto used = [&](std::size_t lane) { return pack * width + lane < Size; };
        const auto x = P::each([&](std::size_t lane) {
          return used(lane) ? v.x[column * Size + pack * width + lane] : 0;
        });
        typename P::Values image{};
#pragma GCC unroll 8
        for (int r = 0; r < Size; ++r) {
          auto a = P::load(values + r * Size + pack * width);
          // A second pack shares the lanes of its sums with the first.
          if (pack > 0) a = P::each([&](std::size_t lane) { return used(lane) ? a[lane] : 0; });
          sums[r] += a * x;
          image += a * own[r];
        }
        T* later = A.pending + column * padded + pack * width;
        if (mirrored) P::store(later, P::load(later) + image);
      }
    };
    stream_ahead<V>(A.columns + A.starts[2 * row]);
    for (std::int64_t block = A.starts[2 * row]; block < A.starts[2 * row + 1]; ++block)
      add(block, false);
    for (std::int64_t block = A.starts[2 * row + 1]; block < A.starts[2 * row + 2]; ++block)
      add(block, true);

    T* waiting = A.pending + row * padded;
#pragma GCC unroll 8
    for (int r = 0; r < Size; ++r) {
      T sum = waiting[r];
      for (int lane = 0; lane < width && lane < Size; ++lane) sum += sums[r][lane];
      finish_one<V>(v, row * Size + r, sum);
    }
    for (int pack = 0; pack < packs; ++pack) P::store(waiting + pack * width, typename P::Values{});
  }
}

template <class V, class T, int Size = 2>
void half_blocks(const HalfBlocks<T>& A, std::int64_t first, std::int64_t last,
                 const Vectors<T>& v) {
  if constexpr (Size < largest_group) {
    if (A.size > Size) return half_blocks<V, T, Size + 1>(A, first, last, v);
  }
  const ClearUpperHalves<V> on_return;
  sum_half_blocks<V, T, Size>(A, first, last, v);
}

}  // namespace rowfold::detail::simd
