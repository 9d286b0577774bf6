// Sums a span row by row for several vectors at once, so that each entry is read once for a strip.
#pragma once

#include "pack_rows.hpp"
#include "registers.hpp"
#include "runs.hpp"
#include "streams.hpp"
#include "strips.hpp"

#include <rowfold/detail/backend/simd.hpp>

#include <cstdint>
#include <type_traits>

namespace rowfold::detail::simd {

/// One row's sums for a strip `S`.
template <class V, class S, class T>
struct StripSums {
  using Sum = typename S::Sum;

  typename S::Values totals[S::packs];

  /// If `Mapped`, the span's values are reached through its sources.
  template <bool Mapped, class A>
  void sum(const Rows<A>& span, std::int64_t position, std::int64_t end, const Multivectors<T>& v) {
    const auto add = [&](Sum(&to)[S::packs], std::int64_t at) {
      const T* x = v.x.data + span.entries[at] * v.x.row_stride;
      const T a = span.values[Mapped ? position_at<V>(span.sources, at) : at];
      S::for_each_pack([&](int pack) {
        to[pack].add(a, S::load(x + S::start(pack, v.count, v.x.vector_stride)));
      });
    };
    // A few sums are too few to hide an addition's latency, so odd entries have their own.
    constexpr bool alternates = S::packs * S::sum_registers <= 4;
    Sum sums[S::packs], odd[S::packs];
    const auto add_two = [&] {
      add(sums, position);
      add(alternates ? odd : sums, position + 1);
      position += 2;
    };
    const auto stream = [&] {
      stream_ahead<V>(span.entries + position);
      if (!Mapped) stream_ahead<V>(span.values + position);
    };
    if constexpr (alternates && !Mapped) {
      while (position + 3 < end) {
        stream();
        add_two();
        add_two();
      }
    }
    while (position + 1 < end) {
      stream();
      add_two();
    }
    if (position < end) add(sums, position);
    if (alternates) S::for_each_pack([&](int pack) { sums[pack].add(odd[pack]); });
    S::for_each_pack([&](int pack) { totals[pack] = sums[pack].total(v.conjugated); });
  }

  void store(T* to, int count) const {
    S::for_each_pack([&](int pack) { S::store(to + S::start(pack, count, 1), totals[pack]); });
  }

  /// Packs may overlap, so all of y is read before any is written.
  void finish(T* y, const Multivectors<T>& v) {
    if (S::width > 1 && v.y.vector_stride != 1) return finish_apart(y, v);
    const auto at = [&](int pack) { return y + S::start(pack, v.count, v.y.vector_stride); };
    S::for_each_pack([&](int pack) { totals[pack] = S::times(v.alpha, totals[pack]); });
    if (!S::is_zero(v.beta)) {
      S::for_each_pack([&](int pack) { totals[pack] += S::times(v.beta, S::load(at(pack))); });
    }
    S::for_each_pack([&](int pack) { S::store(at(pack), totals[pack]); });
  }

  void finish_apart(T* y, const Multivectors<T>& v) const {
    T each[S::packs * S::width];
    store(each, v.count);
    for (int vector = 0; vector < v.count; ++vector) {
      finish_element<V>(v, y + vector * v.y.vector_stride, Pack<V, T, 1>::load(each + vector));
    }
  }
};

/// y starts at the span's first row.
template <class V, class S, bool Mapped, class A, class T>
__attribute__((noinline)) ROWFOLD_FLATTEN void sum_strip(const Rows<A>& rows,
                                                         const Multivectors<T>& vectors, T* open) {
  const Rows<A> span = rows;  // Copies that no store to y can alias.
  const Multivectors<T> v = vectors;
  std::int64_t begin = span.begin;
  for (std::int64_t row = span.first_row;; ++row) {
    const bool ends = row < span.end_row;
    const std::int64_t end = ends ? position_at<V>(span.row_map, row + 1) : span.end;
    StripSums<V, S, T> sums;
    sums.template sum<Mapped>(span, begin, end, v);
    if (!ends) return sums.store(open, v.count);
    sums.finish(v.y.data + (row - span.first_row) * v.y.row_stride, v);
    begin = end;
  }
}

/// `v` fits one strip.
template <class V, class A, class T>
__attribute__((noinline)) ROWFOLD_FLATTEN void sum_one_strip(const Rows<A>& span,
                                                             const Multivectors<T>& v, T* open) {
  const auto sum = [&](const Rows<A>& run, Multivector<T> y) {
    Multivectors<T> own = v;
    own.y = y;
    with_strip<V, T>(v.count, v.x.vector_stride == 1, [&](auto strip) {
      using S = decltype(strip);
      if (span.sources.data != nullptr) return sum_strip<V, S, true>(run, own, open);
      if constexpr (S::packs == 1 && S::width > 1 && !std::is_same_v<T, Complex>) {
        if (y.vector_stride == 1) {
          return span.cached ? pack_rows<InCache<V>, S>(run, own, open)
                             : pack_rows<V, S>(run, own, open);
        }
      }
      sum_strip<V, S, false>(run, own, open);
    });
  };
  if (!v.streamed || !Staging<V, T>::suits(v)) {
    return sum(span,
               {v.y.data + span.first_row * v.y.row_stride, v.y.row_stride, v.y.vector_stride});
  }
  Staging<V, T> staging(v);
  for_each_run<V>(span, staging.rows(), [&](const Rows<A>& run) {
    sum(run, staging.first_row());
    staging.write(run.first_row, run.end_row);
  });
}

template <class V, class A, class T>
void strip_rows(const Rows<A>& span, const Multivectors<T>& v, T* open) {
  const ClearUpperHalves<V> on_return;
  const bool together = v.x.vector_stride == 1;
  if (v.count <= (together ? most_together<V, T> : most_apart<V, T>)) {
    return sum_one_strip<V>(span, v, open);
  }
  for_each_run<V>(span, cached_rows<V>(span), [&](const Rows<A>& run) {
    for_each_strip<V>(v, together, [&](int first, const Multivectors<T>& some) {
      sum_one_strip<V>(run, some, open + first);
    });
  });
}

}  // namespace rowfold::detail::simd
