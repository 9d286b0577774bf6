// Runs the loops for plain values on coded ones, a piece at a time, decoded into the L1 cache.
#pragma once

#include <rowfold/detail/backend/simd_compressed.hpp>

#include <cstdint>

namespace rowfold::detail::simd {

template <class V, class A, class T, class Loop>
T decoded_segments(Span<A> span, Marks marks, const Vectors<T>& v, Loop loop) {
  if (static_cast<ValueForm>(marks.value_part->form) == ValueForm::full)
    return loop(span, marks, v);
  // Positions count from a whole word of the marks, so that they index the buffer too.
  const std::int64_t origin = span.begin / 32 * 32;
  alignas(64) A buffer[longest_coded_span + 64];
  compressed_routines<A>()->decode(marks.value_block, *marks.value_part, span.begin, span.end,
                                   buffer + (span.begin - origin));
  span = {span.first_row,    span.end_row,          span.begin - origin,
          span.end - origin, span.entries + origin, buffer};
  marks.row_ends += origin / 32;
  if (marks.codes != nullptr) marks.codes += origin;
  return loop(span, marks, v);
}

template <class V, class A, class T, class Loop>
void decoded_slices(Slices<A> matrix, std::int64_t first, std::int64_t last, const Vectors<T>& v,
                    Loop loop) {
  constexpr int piece_steps = 24;
  // Diagonals may take twice the steps of the longest row.
  alignas(64) A buffer[(piece_steps + 2 * longest_coded_row + 1) * slice_rows];
  const auto decode = compressed_routines<A>()->decode;
  const Codes& codes = matrix.codes;
  for (std::int64_t end = first; first < last; first = end) {
    const std::int64_t index = first >> codes.shift;
    std::int64_t steps = 0;
    while (end < last && end >> codes.shift == index && steps < piece_steps)
      steps += matrix.slices[end++].steps;
    const ValuePart part = codes.parts[index];
    matrix.first_step = matrix.slices[first].first_step;
    const std::int64_t begin = matrix.first_step * slice_rows;
    if (static_cast<ValueForm>(part.form) == ValueForm::full) {
      matrix.values =
          reinterpret_cast<const A*>(codes.block + (part.codes + begin * int{sizeof(A)}));
    } else {
      decode(codes.block, part, begin, begin + steps * slice_rows, buffer);
      matrix.values = buffer;
    }
    loop(matrix, first, end, v);
  }
}

}  // namespace rowfold::detail::simd
