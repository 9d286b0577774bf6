// Sums a span's rows by a segmented scan within each register. No branch depends on the length of
// a row, which is what a row-by-row loop loses most of its time to on uneven rows.
#pragma once

#include "gathers.hpp"
#include "registers.hpp"
#include "row_ends.hpp"
#include "runs.hpp"

#include <rowfold/detail/backend/simd.hpp>

#include <cstdint>
#include <type_traits>

namespace rowfold::detail::simd {

template <class V, class T>
class SegmentedSum {
 public:
  /// Takes room for a chunk's sums and a register more. As a member, that would keep the others
  /// out of registers.
  explicit SegmentedSum(T* buffer) : sums_(buffer), end_(buffer) {}

  /// Takes the next terms. Bit k of `ends` says that a row ends with term k. `close_rows` returns
  /// those rows' sums side by side, and keeps the open row's in every lane of the carry.
  void add(typename V::Values terms, unsigned ends) {
    V::store(end_, V::close_rows(terms, ends, carry_), V::all);
    end_ += __builtin_popcount(ends);
  }

  /// Takes terms among which no row ends.
  void add(typename V::Values terms) { carry_ += V::sum(terms); }

  /// Writes the finished rows, and the empty ones among and after them. Returns the next row.
  template <class Ends>
  std::int64_t flush(std::int64_t row, std::int64_t end_row, const Ends& rows,
                     const Vectors<T>& v) {
    const T* next = sums_;
    auto left = static_cast<int>(end_ - sums_);
    end_ = sums_;
    if (!rows.has_empty_rows(left)) {
      for (int k = 0; k < left; k += V::lanes) {
        finish_lanes<V>(v, row + k, V::load(next + k), first_lanes<V>(left - k));
      }
      return row + left;
    }
    for (unsigned done = V::all; done == V::all; row += __builtin_popcount(done)) {
      const unsigned filled = rows.filled_from(row);
      const unsigned unfinished = left < V::lanes ? V::nth_bit(filled, left) : 0;
      done = (unfinished - 1) & first_lanes<V>(end_row - row);
      finish_lanes<V>(v, row, V::expand(V::load(next), filled & done), done);
      next += __builtin_popcount(filled & done);
      left -= __builtin_popcount(filled & done);
    }
    return row;
  }

  T carry() const { return carry_[0]; }

 private:
  typename V::Values carry_{};
  T* sums_;
  T* end_;
};

/// `x_at(position, mask)` fetches what a register of entries multiplies by.
template <class V, class A, class T, class Ends, class XAt>
T sum_segments(const Span<A> span, Ends rows, const Vectors<T> v, XAt x_at) {
  constexpr int group = 32;
  const auto terms_at = [&](std::int64_t position, unsigned mask) {
    stream_ahead<V>(span.values + position);
    return V::load(span.values + position, mask) * x_at(position, mask);
  };
  T buffer[Ends::chunk + V::lanes];
  SegmentedSum<V, T> sum(buffer);
  std::int64_t row = span.first_row;
  std::int64_t position = span.begin;
  do {  // A span of empty rows has no entries, and must still write y.
    const std::int64_t end = span.end - position > Ends::chunk ? position + Ends::chunk : span.end;
    rows.start_chunk(row, position, end);
    for (; position + group <= end; position += group) {
      const std::uint32_t ends = rows.ends_from(position);
      typename V::Values terms[group / V::lanes];
      for (int k = 0; k < group / V::lanes; ++k)
        terms[k] = terms_at(position + k * V::lanes, V::all);
      if (ends == 0) {
        for (int k = 1; k < group / V::lanes; ++k) terms[0] += terms[k];
        sum.add(terms[0]);
        continue;
      }
      for (int k = 0; k < group / V::lanes; ++k) sum.add(terms[k], ends >> k * V::lanes & V::all);
    }
    for (; position < end; position += V::lanes) {
      const unsigned mask = first_lanes<V>(end - position);
      sum.add(terms_at(position, mask), rows.ends_from(position) & mask);
    }
    row = sum.flush(row, span.end_row, rows, v);
  } while (position < span.end);
  return sum.carry();
}

template <class V, class T>
auto by_whole_columns(const int* entries, const T* x) {
  return [=](std::int64_t position, unsigned mask) {
    stream_ahead<V>(entries + position);
    return gather_stored(V(), x, entries + position, mask,
                         [&] { return V::load_columns(entries + position, mask); });
  };
}

/// Needs no plan data.
template <class V, class A, class T>
__attribute__((noinline)) ROWFOLD_FLATTEN void scanned_rows(const Rows<A>& span,
                                                            const Multivectors<T>& one, T* open) {
  const ClearUpperHalves<V> on_return;
  with_offsets<V>(span.row_map, [&](const auto* row_map) {
    using Ends = FoundEnds<V, std::remove_const_t<std::remove_pointer_t<decltype(row_map)>>>;
    alignas(32) typename Ends::Flags flags;
    *open = sum_segments<V>(Span<A>(span), Ends(flags, row_map, span.end_row), only_vector<V>(one),
                            by_whole_columns<V>(span.entries, one.x.data));
  });
}

/// Reads A's own columns, whether or not the span has them in 16 bits.
template <class V, class A, class T>
__attribute__((noinline)) ROWFOLD_FLATTEN T whole_column_segments(const Span<A>& span,
                                                                  const Marks& marks,
                                                                  const Vectors<T>& v) {
  const ClearUpperHalves<V> on_return;
  return sum_segments<V>(span, KeptEnds<V>{marks.row_ends, marks.filled_rows}, v,
                         by_whole_columns<V>(span.entries, v.x));
}

template <class V, class A, class T>
ROWFOLD_FLATTEN T segments(const Span<A>& span, const Marks& marks, const Vectors<T>& v) {
  if (marks.pages == nullptr) return whole_column_segments<V>(span, marks, v);
  const ClearUpperHalves<V> on_return;
  const typename V::Pages pages(marks.pages);
  return sum_segments<V>(
      span, KeptEnds<V>{marks.row_ends, marks.filled_rows}, v,
      [x = v.x, pages, codes = marks.codes](std::int64_t position, unsigned mask) {
        stream_ahead<V>(codes + position);
        return V::gather(x, V::decode(pages, codes + position, mask), mask);
      });
}

}  // namespace rowfold::detail::simd
