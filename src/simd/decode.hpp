// Turns a part's codes back into values, a piece at a time, so that the loops for plain values find
// them in the L1 cache. Here V holds the values' own type, and not that of the vectors.
#pragma once

#include "packs.hpp"
#include "registers.hpp"

#include <rowfold/detail/backend/simd.hpp>

#include <cstddef>
#include <cstdint>

namespace rowfold::detail::simd {

template <class V, class Code, class T, class Value>
void decode_each(const char* codes, std::int64_t count, T* __restrict out, Value value) {
  const auto* __restrict own = reinterpret_cast<const Code*>(codes);
  constexpr int line = 64 / sizeof(Code);
  std::int64_t i = 0;
  for (; i + line <= count; i += line) {
    fetch_ahead<V>(own + i, 4096);
    for (int k = 0; k < line; ++k) out[i + k] = value(own[i + k]);
  }
  for (; i < count; ++i) out[i] = value(own[i]);
}

/// Fills each register by single loads, where GCC's own loop would extract every code from one. A
/// register of equal codes, which a diagonal often is, takes one load.
template <class V, class Code, class T>
void decode_by_loads(const T* table, const char* codes, std::int64_t count, T* out) {
  constexpr int run = sizeof(typename V::Values) / sizeof(Code);
  using Whole = Pack<V, T, V::lanes>;
  const auto* own = reinterpret_cast<const Code*>(codes);
  std::int64_t i = 0;
  for (; i + run <= count; i += run) {
    fetch_ahead<V>(own + i, 4096);
    if (V::all_equal(own + i)) {
      const T only = table[own[i]];
      for (int k = 0; k < run; ++k) out[i + k] = only;
      continue;
    }
#pragma GCC unroll 8
    for (int k = 0; k < run; k += V::lanes) {
      const Code* some = own + i + k;
      Whole::store(out + i + k, Whole::each([&](std::size_t lane) { return table[some[lane]]; }));
    }
  }
  for (; i < count; ++i) out[i] = table[own[i]];
}

template <class V, class Code, class T>
void decode_in_memory(const T* table, const char* codes, std::int64_t count, T* out) {
  if constexpr (V::has_tables) {
    decode_each<V, Code>(codes, count, out, [table](unsigned code) { return table[code]; });
  } else {
    decode_by_loads<V, Code>(table, codes, count, out);
  }
}

/// The values at those codes of a table that fills `Registers`.
template <class V, int Registers, class Indices>
typename V::Values look_up(const typename V::Values* table, Indices codes) {
  if constexpr (Registers == 2) {
    return V::permute(table[0], table[1], codes);
  } else {
    constexpr int half = Registers / 2;
    return V::choose(look_up<V, half>(table, codes), look_up<V, half>(table + half, codes), codes,
                     half * V::lanes);
  }
}

template <class V, int Registers, class T>
void decode_in_registers(const T* table, const char* codes, std::int64_t count, T* out) {
  typename V::Values held[Registers];
  static_assert(sizeof held <= table_overhang);
  for (int r = 0; r < Registers; ++r) held[r] = V::load(table + r * V::lanes);
  for (std::int64_t i = 0; i < count; i += V::lanes) {
    fetch_ahead<V>(codes + i, 4096);
    Pack<V, T, V::lanes>::store(out + i, look_up<V, Registers>(held, V::indices(codes + i)));
  }
}

/// Writes the values of places [begin, end) of a part, and perhaps a register more. The part is not
/// `full`.
template <class V, class T>
__attribute__((noinline)) ROWFOLD_FLATTEN void decode(const char* block, ValuePart part,
                                                      std::int64_t begin, std::int64_t end,
                                                      T* out) {
  const ClearUpperHalves<V> on_return;
  const auto* table = reinterpret_cast<const T*>(block + part.table);
  const std::int64_t count = end - begin;
  const auto form = static_cast<ValueForm>(part.form);
  if (form == ValueForm::one) {
    const T only = *table;
    for (std::int64_t i = 0; i < count; ++i) out[i] = only;
  } else if (form == ValueForm::code8) {
    const char* codes = block + (part.codes + begin);
    if constexpr (V::has_tables) {
      const auto values = part.table_values;
      if (values <= 2 * V::lanes) return decode_in_registers<V, 2>(table, codes, count, out);
      if (values <= 4 * V::lanes) return decode_in_registers<V, 4>(table, codes, count, out);
      if (values <= 8 * V::lanes) return decode_in_registers<V, 8>(table, codes, count, out);
    }
    decode_in_memory<V, std::uint8_t>(table, codes, count, out);
  } else if (form == ValueForm::code16) {
    decode_in_memory<V, std::uint16_t>(table, block + (part.codes + 2 * begin), count, out);
  } else {
    decode_each<V, float>(block + (part.codes + 4 * begin), count, out,
                          [](float value) { return T{value}; });
  }
}

template <class V, class A, class T, class Loop>
T decoded_segments(Span<A> span, Marks marks, const Vectors<T>& v, Loop loop) {
  if (static_cast<ValueForm>(marks.value_part->form) == ValueForm::full)
    return loop(span, marks, v);
  // Positions count from a whole word of the marks, so that they index the buffer too.
  const std::int64_t origin = span.begin / 32 * 32;
  alignas(64) A buffer[longest_coded_span + 64];
  decode<V>(marks.value_block, *marks.value_part, span.begin, span.end,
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
      decode<V>(codes.block, part, begin, begin + steps * slice_rows, buffer);
      matrix.values = buffer;
    }
    loop(matrix, first, end, v);
  }
}

}  // namespace rowfold::detail::simd
