// Turns a part's codes back into values. Where V `permutes`, a short table lies in registers.
#pragma once

#include "packs.hpp"
#include "registers.hpp"

#include <rowfold/detail/backend/simd_compressed.hpp>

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
  constexpr int run = V::bytes / sizeof(Code), lanes = V::bytes / sizeof(T);
  using Whole = Pack<V, T, lanes>;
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
    for (int k = 0; k < run; k += lanes) {
      const Code* some = own + i + k;
      Whole::store(out + i + k, Whole::each([&](std::size_t lane) { return table[some[lane]]; }));
    }
  }
  for (; i < count; ++i) out[i] = table[own[i]];
}

template <class V, class Code, class T>
void decode_in_memory(const T* table, const char* codes, std::int64_t count, T* out) {
  if constexpr (V::permutes) {
    decode_each<V, Code>(codes, count, out, [table](unsigned code) { return table[code]; });
  } else {
    decode_by_loads<V, Code>(table, codes, count, out);
  }
}

/// The values at those codes of a table that fills `Registers`.
template <class V, int Registers, class Values, class Indices>
Values look_up(const Values* table, Indices codes) {
  if constexpr (Registers == 2) {
    return V::permute(table[0], table[1], codes);
  } else {
    constexpr int half = Registers / 2;
    return V::choose(look_up<V, half>(table, codes), look_up<V, half>(table + half, codes), codes,
                     half);
  }
}

template <class V, int Registers, class T>
void decode_in_registers(const T* table, const char* codes, std::int64_t count, T* out) {
  constexpr int lanes = V::bytes / sizeof(T);
  static_assert(Registers * V::bytes <= table_overhang);
  decltype(V::load(table)) held[Registers];
  for (int r = 0; r < Registers; ++r) held[r] = V::load(table + r * lanes);
  for (std::int64_t i = 0; i < count; i += lanes) {
    fetch_ahead<V>(codes + i, 4096);
    const auto values = look_up<V, Registers>(held, V::template indices<T>(codes + i));
    __builtin_memcpy(out + i, &values, sizeof values);
  }
}

template <class V, class T>
ROWFOLD_FLATTEN void decode(const char* block, ValuePart part, std::int64_t begin, std::int64_t end,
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
    if constexpr (V::permutes) {
      const auto bytes = part.table_values * sizeof(T);
      if (bytes <= 2 * V::bytes) return decode_in_registers<V, 2>(table, codes, count, out);
      if (bytes <= 4 * V::bytes) return decode_in_registers<V, 4>(table, codes, count, out);
      if (bytes <= 8 * V::bytes) return decode_in_registers<V, 8>(table, codes, count, out);
    }
    decode_in_memory<V, std::uint8_t>(table, codes, count, out);
  } else if (form == ValueForm::code16) {
    decode_in_memory<V, std::uint16_t>(table, block + (part.codes + 2 * begin), count, out);
  } else {
    decode_each<V, float>(block + (part.codes + 4 * begin), count, out,
                          [](float value) { return T{value}; });
  }
}

}  // namespace rowfold::detail::simd
