// Sums a span row by row, for one contiguous vector.
#pragma once

#include "packs.hpp"
#include "registers.hpp"
#include "runs.hpp"

#include <rowfold/detail/backend/simd.hpp>

#include <cstddef>
#include <cstdint>

namespace rowfold::detail::simd {

template <class V, class A, class T>
T dot(const int* columns, const A* values, std::int64_t count, const T* x) {
  typename V::Values sums{};
  for (;; count -= V::lanes, columns += V::lanes, values += V::lanes) {
    stream_ahead<V>(columns);
    stream_ahead<V>(values);
    if (count <= V::lanes) break;
    sums += V::load(values) * V::gather(x, V::load_columns(columns), V::all);
  }
  const unsigned mask = (1U << count) - 1;
  return V::sum(sums + V::load(values, mask) * V::gather(x, V::load_columns(columns, mask), mask));
}

template <class V, class A, class T>
T short_dot(const int* columns, const A* values, std::int64_t count, const T* x) {
  T sum = 0;
  stream_ahead<V>(columns);
  stream_ahead<V>(values);
  for (std::int64_t k = 0; k < count; ++k) {
    sum += values[k] * x[columns[k]];
    asm("" : "+x"(sum));  // Or the compiler sets up a vector loop for each short row.
  }
  return sum;
}

/// Without a fast gather: four entries at a time.
template <class V, class A, class T>
T unrolled_dot(const int* columns, const A* values, std::int64_t count, const T* x) {
  using Four = Pack<V, T, 4>;
  typename Four::Values sums{};
  for (; count >= 4; count -= 4, columns += 4, values += 4) {
    stream_ahead<V>(columns);
    stream_ahead<V>(values);
    sums += Four::load(values) * Four::each([&](std::size_t k) { return x[columns[k]]; });
  }
  return (sums[0] + sums[2]) + (sums[1] + sums[3]) + short_dot<V>(columns, values, count, x);
}

template <class V, auto Dot, class A, class T, class Offset>
__attribute__((noinline)) ROWFOLD_FLATTEN T sum_each_row(const Span<A> span, const Offset* row_map,
                                                         const Vectors<T> v) {
  std::int64_t begin = span.begin;
  for (std::int64_t row = span.first_row; row < span.end_row; ++row) {
    const auto end = static_cast<std::int64_t>(row_map[row + 1]);
    finish_one<V>(v, row, Dot(span.entries + begin, span.values + begin, end - begin, v.x));
    begin = end;
  }
  return Dot(span.entries + begin, span.values + begin, span.end - begin, v.x);
}

/// Takes the dot product for short rows if the mean length is below `Mean`.
template <class V, class A, class T, auto ForShort, int Mean, auto ForLong>
void rows(const Rows<A>& span, const Multivectors<T>& one, T* open) {
  const ClearUpperHalves<V> on_return;
  const Vectors<T> v = only_vector<V>(one);
  const bool short_rows = span.end - span.begin < Mean * (span.end_row - span.first_row);
  with_offsets<V>(span.row_map, [&](const auto* row_map) {
    *open = short_rows ? sum_each_row<V, ForShort, A>(span, row_map, v)
                       : sum_each_row<V, ForLong, A>(span, row_map, v);
  });
}

template <class V, class A, class T>
inline constexpr auto rows_with_gathers =
    rows<V, A, T, short_dot<V, A, T>, V::lanes / 2 + 1, dot<V, A, T>>;
template <class V, class A, class T>
inline constexpr auto rows_with_single_loads =
    rows<V, A, T, short_dot<V, A, T>, 8, unrolled_dot<V, A, T>>;

}  // namespace rowfold::detail::simd
