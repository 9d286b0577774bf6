// Sums a span of real numbers where one register holds a whole row of x, and of y. Each entry is
// then one multiplication, so all else that a row costs is kept out of the loop. Rows of a group
// share x.
#pragma once

#include "packs.hpp"
#include "registers.hpp"
#include "runs.hpp"

#include <rowfold/detail/backend/simd.hpp>

#include <cstdint>

namespace rowfold::detail::simd {

template <class V, class P, class A, class T>
struct PackRows {
  const int* columns;
  const A* values;
  const T* x;
  std::int64_t x_stride;
  T* y;
  std::int64_t y_stride;
  T alpha, beta;

  typename P::Values x_at(std::int64_t k) const { return P::load(x + columns[k] * x_stride); }

  typename P::Values sum_until(const int* end) {
    typename P::Sum even, odd;
    for (; end - columns >= 4; columns += 4, values += 4) {
      stream_ahead<V>(columns);
      stream_ahead<V>(values);
      for (int k = 0; k < 4; ++k) (k % 2 == 0 ? even : odd).add(values[k], x_at(k));
    }
    for (; columns != end; ++columns, ++values) {
      stream_ahead<V>(values);
      even.add(*values, x_at(0));
      asm("" : "+r"(columns));  // Or the compiler counts the turns first.
    }
    even.add(odd);
    return even.total(false);
  }

  void finish(typename P::Values sums) {
    sums = P::times(alpha, sums);
    if (!P::is_zero(beta)) sums += P::times(beta, P::load(y));
    P::store(y, sums);
    y += y_stride;
  }

  template <int Size = 2>
  void finish_group(std::int64_t size, std::int64_t length) {
    if constexpr (Size < largest_group) {
      if (size > Size) return finish_group<Size + 1>(size, length);
    }
    typename P::Sum sums[Size];
    for (std::int64_t k = 0; k < length; ++k) {
      stream_ahead<V>(values + k * Size);
      const auto factors = x_at(k);
#pragma GCC unroll 8
      for (int i = 0; i < Size; ++i) sums[i].add(values[i * length + k], factors);
    }
#pragma GCC unroll 8
    for (int i = 0; i < Size; ++i) finish(sums[i].total(false));
    columns += Size * length;
    values += Size * length;
  }
};

/// y starts at the span's first row.
template <class V, class P, bool Grouped, class A, class T>
__attribute__((noinline)) ROWFOLD_FLATTEN void sum_pack_rows(const Rows<A>& span,
                                                             const Multivectors<T>& v, T* open) {
  const int* entries = span.entries;
  const Offsets row_map = span.row_map;
  PackRows<V, P, A, T> rows{entries + span.begin,
                            span.values + span.begin,
                            v.x.data,
                            v.x.row_stride,
                            v.y.data,
                            v.y.row_stride,
                            v.alpha,
                            v.beta};
  for (std::int64_t row = span.first_row, last = span.end_row; row < last; ++row) {
    const int* end = entries + position_at<V>(row_map, row + 1);
    if constexpr (Grouped) {
      const std::int64_t size = span.dense->groups[row];
      if (size > 1 && row + size <= last &&
          rows.columns == entries + position_at<V>(row_map, row)) {
        rows.finish_group(size, end - rows.columns);
        row += size - 1;
        continue;
      }
    }
    rows.finish(rows.sum_until(end));
  }
  P::store(open, rows.sum_until(entries + span.end));
}

template <class V, class P, class A, class T>
void pack_rows(const Rows<A>& span, const Multivectors<T>& v, T* open) {
  if (span.dense != nullptr) return sum_pack_rows<V, P, true>(span, v, open);
  sum_pack_rows<V, P, false>(span, v, open);
}

}  // namespace rowfold::detail::simd
