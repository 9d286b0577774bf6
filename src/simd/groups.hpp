// Multiplies packed groups of rows. A register holds a column of a block. Its spare lanes hold what
// follows in memory, and never reach y.
#pragma once

#include "packs.hpp"
#include "registers.hpp"

#include <rowfold/detail/backend/simd.hpp>

#include <cstdint>

namespace rowfold::detail::simd {

/// For a group of at most `Lanes` rows.
template <class V, int Width, int Lanes, class A, class T>
void sum_group(const Groups<A>& matrix, Group group, Group next, const Vectors<T>& v) {
  constexpr int lanes = Lanes < V::lanes ? Lanes : V::lanes, parts = Lanes / lanes;
  constexpr int abreast = Width < 3 ? 4 / Width : 1;  // Or each addition waits for the one before.
  using P = Pack<V, T, lanes>;

  const int height = next.row - group.row;
  const A* values = matrix.values + group.value;
  typename P::Values sums[abreast * Width][parts] = {};
  const auto add = [&](std::uint32_t block, int chain) {
    const T* x = v.x + matrix.columns[block];
#pragma GCC unroll 8
    for (int j = 0; j < Width; ++j, values += height) {
      if ((chain + j) * Lanes * sizeof(A) % 64 == 0) fetch_ahead<V, Cache::l1>(values, 2048);
#pragma GCC unroll 2
      for (int p = 0; p < parts; ++p) sums[chain + j][p] += P::load(values + p * lanes) * x[j];
    }
  };
  std::uint32_t block = group.block;
  for (; block + abreast <= next.block; block += abreast) {
#pragma GCC unroll 4
    for (int k = 0; k < abreast; ++k) add(block + k, k * Width);
  }
  for (; abreast > 1 && block < next.block; ++block) add(block, 0);

  T totals[Lanes];
#pragma GCC unroll 2
  for (int p = 0; p < parts; ++p) {
#pragma GCC unroll 8
    for (int chain = 1; chain < abreast * Width; ++chain) sums[0][p] += sums[chain][p];
    P::store(totals + p * lanes, sums[0][p]);
  }
#pragma GCC unroll 8
  for (int i = 0; i < Lanes && i < largest_group; ++i) {
    if (i < height) finish_one<V>(v, group.row + i, totals[i]);
  }
}

template <class V, int Width, class A, class T>
__attribute__((noinline)) ROWFOLD_FLATTEN void sum_groups(const Groups<A> matrix,
                                                          std::int64_t first, std::int64_t last,
                                                          const Vectors<T> v) {
  for (const Group* group = matrix.groups + first; group < matrix.groups + last; ++group) {
    if (group[1].row - group[0].row <= 4) {
      sum_group<V, Width, 4>(matrix, group[0], group[1], v);
    } else {
      sum_group<V, Width, 8>(matrix, group[0], group[1], v);
    }
  }
}

template <class V, class A, class T>
void groups(const Groups<A>& matrix, std::int64_t first, std::int64_t last, const Vectors<T>& v) {
  const ClearUpperHalves<V> on_return;
  if (matrix.width == 5) return sum_groups<V, 5>(matrix, first, last, v);
  if (matrix.width == 3) return sum_groups<V, 3>(matrix, first, last, v);
  if (matrix.width == 2) return sum_groups<V, 2>(matrix, first, last, v);
  sum_groups<V, 1>(matrix, first, last, v);
}

}  // namespace rowfold::detail::simd
