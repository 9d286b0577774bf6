// Adds a span's transposed terms into a range of y that no other thread writes meanwhile.
#pragma once

#include "registers.hpp"
#include "runs.hpp"
#include "strips.hpp"

#include <rowfold/detail/backend/simd.hpp>

#include <cstdint>
#include <type_traits>

namespace rowfold::detail::simd {

/// Columns [first, last).
template <class V>
struct OwnColumns {
  std::int64_t first, last;

  bool has(int column) const {
    return static_cast<std::uint64_t>(column - first) < static_cast<std::uint64_t>(last - first);
  }
};

template <class V>
struct EveryColumn {
  static bool has(int) { return true; }
};

template <class V, class T>
ROWFOLD_FLATTEN void scale_rows(std::int64_t first, std::int64_t last, const Multivectors<T> v) {
  using One = Pack<V, T, 1>;
  if (__builtin_memcmp(&v.beta, &unit<T>, sizeof(T)) == 0) return;
  const auto scale = [&](T* y, std::int64_t count, std::int64_t stride) {
    const bool overwrites = One::is_zero(v.beta);
    if (overwrites && stride == 1) return void(__builtin_memset(y, 0, count * sizeof(T)));
    for (std::int64_t k = 0; k < count * stride; k += stride) {
      One::store(y + k, overwrites ? typename One::Values{} : One::times(v.beta, One::load(y + k)));
    }
  };
  T* y = v.y.data + first * v.y.row_stride;
  if (v.y.vector_stride == 1 && v.y.row_stride == v.count) {
    return scale(y, (last - first) * v.count, 1);
  }
  for (int vector = 0; vector < v.count; ++vector) {
    scale(y + vector * v.y.vector_stride, last - first, v.y.row_stride);
  }
}

/// Calls `body(row, begin, end)` for each row with entries in the span, the open one too.
template <class V, class A, class Body>
void for_each_row(const Rows<A>& span, Body body) {
  std::int64_t begin = span.begin;
  for (std::int64_t row = span.first_row; begin < span.end; ++row) {
    const std::int64_t row_end = position_at<V>(span.row_map, row + 1);
    const std::int64_t end = row_end < span.end ? row_end : span.end;
    body(row, begin, end);
    begin = end;
  }
}

template <class V, class S, class A, class T>
__attribute__((noinline)) ROWFOLD_FLATTEN void scatter_strip(const Rows<A>& rows, OwnColumns<V> own,
                                                             const Multivectors<T>& vectors) {
  const Rows<A> span = rows;  // Copies that no store to y can alias.
  const Multivectors<T> v = vectors;
  for_each_row<V>(span, [&](std::int64_t row, std::int64_t position, std::int64_t end) {
    typename S::Values factors[S::packs];
    const T* x = v.x.data + row * v.x.row_stride;
    S::for_each_pack([&](int pack) {
      factors[pack] = S::times(v.alpha, S::load(x + S::start(pack, v.count, v.x.vector_stride)));
    });
    const auto add = [&](std::int64_t at) {
      const int column = span.entries[at];
      if (__builtin_expect(!own.has(column), 0)) return;
      const T a = span.values[at];
      T* y = v.y.data + column * v.y.row_stride;
      const auto place = [&](int pack) { return y + S::start(pack, v.count, v.y.vector_stride); };
      typename S::Values sums[S::packs];  // Packs may overlap.
      S::for_each_pack([&](int pack) {
        sums[pack] = S::load(place(pack)) + S::times(a, factors[pack], v.conjugated);
      });
      S::for_each_pack([&](int pack) { S::store(place(pack), sums[pack]); });
    };
    for (; position < end; ++position) add(position);
  });
}

/// One contiguous vector. `own` may be `EveryColumn`.
template <class V, class A, class T, class Own>
__attribute__((noinline)) ROWFOLD_FLATTEN void scatter_one(const Rows<A>& rows, Own own,
                                                           const Multivectors<T>& vectors) {
  using One = Pack<V, T, 1>;
  const Rows<A> span = rows;
  const Multivectors<T> v = vectors;
  for_each_row<V>(span, [&](std::int64_t row, std::int64_t begin, std::int64_t end) {
    const auto factor = One::times(v.alpha, One::load(v.x.data + row));
    const int* columns = span.entries + begin;
    const A* values = span.values + begin;
    // Loads that come before the stores need not wait to learn whether they overlap.
    const auto add = [&](auto some) {
      constexpr int count = decltype(some)::value;
      int targets[count];
      typename One::Values terms[count];
#pragma GCC unroll 8
      for (int k = 0; k < count; ++k) {
        targets[k] = *columns++;
        terms[k] = One::times(*values++, factor, v.conjugated);
      }
#pragma GCC unroll 8
      for (int k = 0; k < count; ++k) {
        if (__builtin_expect(!own.has(targets[k]), 0)) continue;
        T* y = v.y.data + targets[k];
        One::store(y, One::load(y) + terms[k]);
      }
    };
    const std::int64_t length = end - begin;
    stream_ahead<V>(values);
    for (std::int64_t left = length / 8; left > 0; --left) {
      add(std::integral_constant<int, 8>());
      stream_ahead<V>(columns);
      stream_ahead<V>(values);
    }
    if ((length & 4) != 0) add(std::integral_constant<int, 4>());
    if ((length & 2) != 0) add(std::integral_constant<int, 2>());
    if ((length & 1) != 0) add(std::integral_constant<int, 1>());
  });
}

/// Whether rows are short, change their length more often than not, and are too many for a branch
/// predictor to learn.
template <class V, class A>
bool has_ragged_rows(const Rows<A>& span) {
  constexpr int least_rows = 8192, short_mean = 24, samples = 8, window = 8;
  const std::int64_t rows = span.end_row - span.first_row;
  if (rows < least_rows || span.end - span.begin >= short_mean * rows) return false;
  int changes = 0;
  for (int sample = 0; sample < samples * window; ++sample) {
    const std::int64_t row = span.first_row + rows / samples * (sample / window) + sample % window;
    const auto at = [&](int k) { return position_at<V>(span.row_map, row + k); };
    changes += at(2) - at(1) != at(1) - at(0) ? 1 : 0;
  }
  return 2 * changes > samples * window;
}

/// Scatters ragged rows. Each row's factor is first written beside its entries, a
/// fixed number at a time, so that hardly a branch depends on the length of a row.
template <class V, class A, class T>
__attribute__((noinline)) ROWFOLD_FLATTEN void scatter_ragged_rows(const Rows<A>& rows,
                                                                   OwnColumns<V> own,
                                                                   const Multivectors<T>& vectors) {
  using One = Pack<V, T, 1>;
  constexpr int chunk = 512, at_once = 16, per_line = 64 / sizeof(A);
  const Rows<A> span = rows;
  const Multivectors<T> v = vectors;
  typename One::Values factors[chunk + at_once];
  std::int64_t row = span.first_row;
  for (std::int64_t first = span.begin; first < span.end; first += chunk) {
    const std::int64_t count = span.end - first < chunk ? span.end - first : chunk;
    for (std::int64_t k = 0;; ++row) {
      const auto factor = One::times(v.alpha, One::load(v.x.data + row));
      const std::int64_t end = position_at<V>(span.row_map, row + 1) - first;
      do {
        for (int j = 0; j < at_once; ++j) factors[k + j] = factor;
        k += at_once;
      } while (k < end && k < count);
      if (end >= count) break;
      k = end;
    }
    const int* columns = span.entries + first;
    const A* values = span.values + first;
    const auto add = [&](std::int64_t k) {
      if (__builtin_expect(!own.has(columns[k]), 0)) return;
      T* y = v.y.data + columns[k];
      One::store(y, One::load(y) + One::times(values[k], factors[k], v.conjugated));
    };
    std::int64_t k = 0;
    for (; k + per_line <= count; k += per_line) {
      stream_ahead<V>(columns + k);
      stream_ahead<V>(values + k);
#pragma GCC unroll 16
      for (int j = 0; j < per_line; ++j) add(k + j);
    }
    for (; k < count; ++k) add(k);
  }
}

template <class V, class A, class T>
__attribute__((noinline)) ROWFOLD_FLATTEN void scatter_blocks(const Rows<A> span, OwnColumns<V> own,
                                                              const Multivectors<T> v) {
  using One = Pack<V, T, 1>;
  const std::int64_t size = span.block;
  for_each_row<V>(span, [&](std::int64_t row, std::int64_t position, std::int64_t end) {
    for (; position < end; ++position) {
      if (!own.has(span.entries[position])) continue;
      const A* block = span.values + position * size * size;
      for (int vector = 0; vector < v.count; ++vector) {
        const T* x = v.x.data + row * size * v.x.row_stride + vector * v.x.vector_stride;
        T* y =
            v.y.data + span.entries[position] * size * v.y.row_stride + vector * v.y.vector_stride;
        for (std::int64_t j = 0; j < size; ++j) {
          typename One::Sum sum;
          for (std::int64_t i = 0; i < size; ++i) {
            sum.add(block[i * size + j], One::load(x + i * v.x.row_stride));
          }
          T* target = y + j * v.y.row_stride;
          One::store(target, One::load(target) + One::times(v.alpha, sum.total(v.conjugated)));
        }
      }
    }
  });
}

template <class V, class A, class T>
void scatter(const Rows<A>& span, std::int64_t first, std::int64_t last, const Multivectors<T>& v) {
  const ClearUpperHalves<V> on_return;
  if (first == last) return;
  scale_rows<V>(first * span.block, last * span.block, v);
  const OwnColumns<V> own{first, last};
  if (span.block > 1) return scatter_blocks<V>(span, own, v);
  const bool contiguous = v.count == 1 && v.x.row_stride == 1 && v.y.row_stride == 1;
  if (contiguous && has_ragged_rows<V>(span)) return scatter_ragged_rows<V>(span, own, v);
  if (contiguous && last - first == span.cols) return scatter_one<V>(span, EveryColumn<V>(), v);
  if (contiguous) return scatter_one<V>(span, own, v);
  const bool together = v.x.vector_stride == 1 && v.y.vector_stride == 1;
  for_each_strip<V>(v, together, [&](int, const Multivectors<T>& some) {
    with_strip<V, T>(some.count, together,
                     [&](auto strip) { scatter_strip<V, decltype(strip)>(span, own, some); });
  });
}

}  // namespace rowfold::detail::simd
