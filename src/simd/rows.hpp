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

template <class V, class A, class T, class Column = int>
T short_dot(const Column* columns, const A* values, std::int64_t count, const T* x) {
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
template <class V, class A, class T, class Column = int>
T unrolled_dot(const Column* columns, const A* values, std::int64_t count, const T* x) {
  using Four = Pack<V, T, 4>;
  typename Four::Values sums{};
  for (; count >= 4; count -= 4, columns += 4, values += 4) {
    stream_ahead<V>(columns);
    stream_ahead<V>(values);
    sums += Four::load(values) * Four::each([&](std::size_t k) { return x[columns[k]]; });
  }
  return (sums[0] + sums[2]) + (sums[1] + sums[3]) + short_dot<V>(columns, values, count, x);
}

template <class V, auto Dot, class A, class T, class Column, class Offset>
__attribute__((noinline)) ROWFOLD_FLATTEN T sum_each_row(const Span<A> span, const Column* columns,
                                                         const Offset* row_map,
                                                         const Vectors<T> v) {
  std::int64_t begin = span.begin;
  for (std::int64_t row = span.first_row; row < span.end_row; ++row) {
    const auto end = static_cast<std::int64_t>(row_map[row + 1]);
    finish_one<V>(v, row, Dot(columns + begin, span.values + begin, end - begin, v.x));
    begin = end;
  }
  return Dot(columns + begin, span.values + begin, span.end - begin, v.x);
}

/// Takes the dot product for short rows if the mean length is below `Mean`.
template <class V, auto ForShort, int Mean, auto ForLong, class A, class T, class Column>
T sum_rows(const Rows<A>& span, const Column* columns, const Vectors<T>& v) {
  const ClearUpperHalves<V> on_return;
  const bool short_rows = span.end - span.begin < Mean * (span.end_row - span.first_row);
  T open;
  with_offsets<V>(span.row_map, [&](const auto* row_map) {
    open = short_rows ? sum_each_row<V, ForShort, A>(span, columns, row_map, v)
                      : sum_each_row<V, ForLong, A>(span, columns, row_map, v);
  });
  return open;
}

template <class V, class A, class T>
void rows_with_gathers(const Rows<A>& span, const Multivectors<T>& one, T* open) {
  *open = sum_rows<V, short_dot<V, A, T>, V::lanes / 2 + 1, dot<V, A, T>>(span, span.entries,
                                                                          only_vector<V>(one));
}

template <class V, class A, class T, class Column>
T sum_by_single_loads(const Rows<A>& span, const Column* columns, const Vectors<T>& v) {
  return sum_rows<V, short_dot<V, A, T, Column>, 8, unrolled_dot<V, A, T, Column>>(span, columns,
                                                                                   v);
}

template <class V, class A, class T>
void rows_with_single_loads(const Rows<A>& span, const Multivectors<T>& one, T* open) {
  *open = sum_by_single_loads<V>(span, span.entries, only_vector<V>(one));
}

}  // namespace rowfold::detail::simd
