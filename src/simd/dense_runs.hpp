// Sums a span by groups of equal rows, for one contiguous vector. Each register of x serves a whole
// group. It is gathered or, where the plan lists dense runs, simply loaded.
#pragma once

#include "gathers.hpp"
#include "registers.hpp"
#include "rows.hpp"
#include "runs.hpp"

#include <rowfold/detail/backend/simd.hpp>

#include <cstdint>

namespace rowfold::detail::simd {

/// The sums of `Size` rows of `length` entries each.
template <class V, int Size, class A, class T>
struct GroupSums {
  const A* values;
  std::int64_t length;
  typename V::Values sums[Size] = {};

  void add(std::int64_t entry, typename V::Values factors, unsigned mask) {
#pragma GCC unroll 8
    for (int i = 0; i < Size; ++i) {
      // In the order of memory, and beyond the group: long rows would only fetch each other.
      stream_ahead<V>(values + (Size - 1) * length + Size * entry + i * V::lanes);
      sums[i] += V::load(values + i * length + entry, mask) * factors;
    }
  }

  void add_runs(const DenseRuns& dense, std::int64_t leader, const T* x) {
    std::int64_t entry = 0;
    for (std::uint32_t run = dense.starts[leader]; run < dense.starts[leader + 1]; ++run) {
      const unsigned mask = dense.masks[run];
#pragma GCC unroll 2
      for (int lane = 0; lane < longest_dense_run; lane += V::lanes) {
        const unsigned own = mask >> lane & V::all;
        add(entry + lane, V::load(x + dense.columns[run] + lane, own), own);
      }
      entry += __builtin_popcount(mask);
    }
  }

  void add_columns(const int* columns, const T* x) {
    std::int64_t entry = 0;
    const auto add_next = [&](unsigned mask) {
#pragma GCC unroll 8
      for (int k = 0; k < Size * V::lanes; k += 16) stream_ahead<V>(columns + Size * entry + k);
      const auto load = [&] { return V::load_columns(columns + entry, mask); };
      add(entry, gather_stored(V(), x, columns + entry, mask, load), mask);
    };
    for (; entry + V::lanes < length; entry += V::lanes) add_next(V::all);
    add_next((1U << (length - entry)) - 1);
  }

  void finish(std::int64_t row, const Vectors<T>& v) const {
#pragma GCC unroll 8
    for (int i = 0; i < Size; ++i) finish_one<V>(v, row + i, V::sum(sums[i]));
  }
};

/// Calls `body(sums)` with the sums for a group of that size.
template <class V, class T, int Size = 1, class A, class Body>
void with_group(std::int64_t size, const A* values, std::int64_t length, Body body) {
  if constexpr (Size < largest_group) {
    if (size > Size) return with_group<V, T, Size + 1>(size, values, length, body);
  }
  body(GroupSums<V, Size, A, T>{values, length});
}

template <class V, class A, class T>
ROWFOLD_FLATTEN void dense_rows(const Rows<A>& rows, const Multivectors<T>& one, T* open) {
  const ClearUpperHalves<V> on_return;
  const Rows<A> span = rows;  // Copies that no store to y can alias.
  const DenseRuns dense = *span.dense;
  const Vectors<T> v = only_vector<V>(one);
  std::int64_t row = span.first_row, begin = span.begin;
  const auto start_of = [&](std::int64_t any) { return position_at<V>(span.row_map, any); };
  const auto part_until = [&](std::int64_t end) {
    return unrolled_dot<V>(span.entries + begin, span.values + begin, end - begin, v.x);
  };
  if (row < span.end_row && begin > start_of(row)) {  // The span starts within a row.
    finish_one<V>(v, row, part_until(start_of(row + 1)));
    begin = start_of(++row);
  }
  std::int64_t leader = row;
  while (row < span.end_row && dense.groups[leader] == 0) --leader;
  for (; row < span.end_row; leader = row) {
    const std::int64_t next = leader + dense.groups[leader];
    const std::int64_t size = (next < span.end_row ? next : span.end_row) - row;
    const std::int64_t length = start_of(row + 1) - begin;
    with_group<V, T>(size, span.values + begin, length, [&](auto group) {
      if (dense.starts != nullptr) {
        group.add_runs(dense, leader, v.x);
      } else {
        group.add_columns(span.entries + begin, v.x);
      }
      group.finish(row, v);
    });
    row += size;
    begin += size * length;
  }
  *open = part_until(span.end);
}

/// How many rows from this one on have its columns. Lengths and first columns tell most apart.
template <class V, class A>
std::int64_t find_group(const Rows<A>& span, std::int64_t row, std::int64_t begin,
                        std::int64_t length) {
  const int* columns = span.entries + begin;
  std::int64_t size = 1;
  while (length > 0 && size < largest_group && row + size < span.end_row &&
         position_at<V>(span.row_map, row + size + 1) == begin + (size + 1) * length &&
         columns[size * length] == columns[0]) {
    ++size;
  }
  const bool same = size > 1 && __builtin_memcmp(columns, columns + length,
                                                 (size - 1) * length * sizeof(int)) == 0;
  return same ? size : 1;
}

/// Needs no plan data.
template <class V, class A, class T>
ROWFOLD_FLATTEN void grouped_rows(const Rows<A>& rows, const Multivectors<T>& one, T* open) {
  const ClearUpperHalves<V> on_return;
  const Rows<A> span = rows;
  const Vectors<T> v = only_vector<V>(one);
  std::int64_t begin = span.begin;
  for (std::int64_t row = span.first_row; row < span.end_row;) {
    const std::int64_t length = position_at<V>(span.row_map, row + 1) - begin;
    const std::int64_t size = find_group<V>(span, row, begin, length);
    with_group<V, T>(size, span.values + begin, length, [&](auto group) {
      group.add_columns(span.entries + begin, v.x);
      group.finish(row, v);
    });
    row += size;
    begin += size * length;
  }
  *open = unrolled_dot<V>(span.entries + begin, span.values + begin, span.end - begin, v.x);
}

}  // namespace rowfold::detail::simd
