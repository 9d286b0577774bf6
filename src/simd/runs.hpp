// Cuts a span into runs of rows that stay in the cache while several passes read them.
#pragma once

#include <rowfold/detail/backend/simd.hpp>

#include <cstdint>

namespace rowfold::detail::simd {

/// Calls `body(pointer)`. Positions are never negative, so their signedness does not matter.
template <class V, class Body>
auto with_offsets(Offsets offsets, Body body) {
  return offsets.bytes == 4 ? body(static_cast<const std::uint32_t*>(offsets.data))
                            : body(static_cast<const std::uint64_t*>(offsets.data));
}

template <class V>
std::int64_t position_at(Offsets offsets, std::int64_t index) {
  return with_offsets<V>(offsets,
                         [&](const auto* all) { return static_cast<std::int64_t>(all[index]); });
}

/// Calls `body(run)` for runs that end at multiples of `length` rows. The last has the open row.
template <class V, class A, class Body>
void for_each_run(const Rows<A>& span, std::int64_t length, Body body) {
  Rows<A> run = span;
  for (run.end_row = (span.first_row / length + 1) * length; run.end_row < span.end_row;
       run.end_row += length) {
    run.end = position_at<V>(span.row_map, run.end_row);
    body(run);
    run.first_row = run.end_row;
    run.begin = run.end;
  }
  run.end_row = span.end_row;
  run.end = span.end;
  body(run);
}

/// The rows in a run that takes about a quarter of a small L2 cache.
template <class V, class A>
std::int64_t cached_rows(const Rows<A>& span) {
  constexpr std::int64_t run_bytes = 128 << 10, least = 8;
  const std::int64_t rows = span.end_row - span.first_row + 1;
  const std::int64_t entry_bytes = sizeof(int) + sizeof(A) * span.block * span.block;
  const std::int64_t fitting = run_bytes * rows / ((span.end - span.begin + rows) * entry_bytes);
  return (fitting / least + 1) * least;
}

}  // namespace rowfold::detail::simd
