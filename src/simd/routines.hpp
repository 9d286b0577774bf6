// Puts the loops together into the routines of one instruction set.
#pragma once

#include "blocks.hpp"
#include "complex_rows.hpp"
#include "complex_slices.hpp"
#include "compressed_rows.hpp"
#include "decode.hpp"
#include "dense_runs.hpp"
#include "groups.hpp"
#include "half_blocks.hpp"
#include "interleave.hpp"
#include "narrow.hpp"
#include "rows.hpp"
#include "runs.hpp"
#include "scatter.hpp"
#include "segments.hpp"
#include "slices.hpp"
#include "strip_rows.hpp"

#include <rowfold/detail/backend/simd.hpp>

#include <cstdint>
#include <type_traits>

namespace rowfold::detail::simd {

/// Whether the loops for one contiguous vector can take each vector.
template <class V, class A, class T>
bool is_plain(const Rows<A>& span, const Multivectors<T>& v) {
  return v.x.row_stride == 1 && v.y.row_stride == 1 && span.sources.data == nullptr;
}

/// Vectors after the first find a run of rows still in the cache.
template <class V, class A, class T, class ForOne>
void vector_by_vector(const Rows<A>& span, const Multivectors<T>& v, T* open, ForOne for_first,
                      ForOne for_others) {
  if (v.count == 1) return for_first(span, v, open);
  for_each_run<V>(span, cached_rows<V>(span), [&](const Rows<A>& run) {
    for (int vector = 0; vector < v.count; ++vector) {
      Multivectors<T> one = v;
      one.x.data += vector * v.x.vector_stride;
      one.y.data += vector * v.y.vector_stride;
      (vector == 0 ? for_first : for_others)(run, one, open + vector);
    }
  });
}

/// The loops for one contiguous vector, on a processor whose gathers are slow.
template <class V, class A, class T>
struct WithSingleLoads {
  static constexpr auto rows = rows_with_single_loads<V, A, T>;
  static constexpr auto scanned = scanned_rows<SingleLoads<V>, A, T>;
  static constexpr auto grouped = grouped_rows<SingleLoads<V>, A, T>;
  static constexpr auto dense = dense_rows<SingleLoads<V>, A, T>;
  static constexpr auto by_slices = slices<SingleLoads<V>, A, T>;
  static constexpr auto by_segments = [] {
    if constexpr (V::has_tables) {
      return segments<SingleLoads<V>, A, T>;
    } else {
      return whole_column_segments<SingleLoads<V>, A, T>;
    }
  }();
};

/// `Loops` is WithSingleLoads or the like. V holds numbers of type T, and `OfA` those of type A.
template <template <class, class, class> class Loops, class V, class A, class T, class OfA = V>
struct RealRoutines {
  using Far = Loops<V, A, T>;
  using Near = Loops<InCache<V>, A, T>;

  static void any_rows(const Rows<A>& span, const Multivectors<T>& v, T* open) {
    if (span.dense != nullptr && is_plain<V>(span, v)) {
      return vector_by_vector<V>(span, v, open, span.cached ? Near::dense : Far::dense,
                                 Near::dense);
    }
    if (span.loop == Loop::grouped && is_plain<V>(span, v)) {
      return vector_by_vector<V>(span, v, open, span.cached ? Near::grouped : Far::grouped,
                                 Near::grouped);
    }
    if (v.count > 1 || !is_plain<V>(span, v)) return strip_rows<V>(span, v, open);
    if (span.loop == Loop::scanned)
      return (span.cached ? Near::scanned : Far::scanned)(span, v, open);
    (span.cached ? Near::rows : Far::rows)(span, v, open);
  }
  static T wide_rows(const Rows<A>& span, const std::int64_t* columns, const Vectors<T>& v) {
    return span.cached ? sum_by_single_loads<InCache<V>>(span, columns, v)
                       : sum_by_single_loads<V>(span, columns, v);
  }
  static T any_segments(const Span<A>& span, const Marks& marks, const Vectors<T>& v) {
    const auto loop = span.cached ? Near::by_segments : Far::by_segments;
    return marks.value_part != nullptr ? decoded_segments<OfA>(span, marks, v, loop)
                                       : loop(span, marks, v);
  }
  static void any_slices(const Slices<A>& matrix, std::int64_t first, std::int64_t last,
                         const Vectors<T>& v) {
    const auto loop = matrix.cached ? Near::by_slices : Far::by_slices;
    if (matrix.codes.parts != nullptr) return decoded_slices<OfA>(matrix, first, last, v, loop);
    loop(matrix, first, last, v);
  }

  static constexpr Routines<A, T> all() {
    Routines<A, T> all{any_rows,         blocks<V, A, T>,  any_segments, any_slices,
                       scatter<V, A, T>, interleave<V, T>, wide_rows,    groups<V, A, T>};
    if constexpr (std::is_same_v<A, T>) {
      all.classes = CompressedRows<V, T>::classes;
      all.diagonals = CompressedRows<V, T>::diagonals;
      all.half_blocks = half_blocks<V, T>;
    }
    return all;
  }
};

template <class V>
struct ComplexRoutines {
  static void any_rows(const Rows<Complex>& span, const Multivectors<Complex>& v, Complex* open) {
    if (v.count > 1 || !is_plain<V>(span, v)) return strip_rows<V>(span, v, open);
    (span.cached ? complex_rows<InCache<V>> : complex_rows<V>)(span, v, open);
  }

  static void any_slices(const Slices<Complex>& matrix, std::int64_t first, std::int64_t last,
                         const Vectors<Complex>& v) {
    (matrix.cached ? complex_slices<InCache<V>> : complex_slices<V>)(matrix, first, last, v);
  }

  static constexpr Routines<Complex> all{
      any_rows, nullptr, nullptr, any_slices, scatter<V, Complex, Complex>, interleave<V, Complex>};
};

template <template <class, class, class> class Loops, class Floats, class Doubles>
inline constexpr Table table_of{RealRoutines<Loops, Floats, float, float>::all(),
                                RealRoutines<Loops, Doubles, double, double>::all(),
                                RealRoutines<Loops, Doubles, float, double, Floats>::all(),
                                ComplexRoutines<Doubles>::all, narrow<Doubles>};

}  // namespace rowfold::detail::simd
