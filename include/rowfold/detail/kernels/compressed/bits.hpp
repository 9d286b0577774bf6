// Compares and hashes values by their bits, so that -0, Inf and every NaN stay what they are.
#pragma once

#include <rowfold/detail/backend/gpu.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace rowfold::detail {

template <class T>
struct BitsOf {
  using Word = std::conditional_t<sizeof(T) % 4 == 0, std::uint32_t, std::uint8_t>;
  Word words[sizeof(T) / sizeof(Word)];

  KOKKOS_FORCEINLINE_FUNCTION explicit BitsOf(const T& value) {
    memcpy(words, __builtin_assume_aligned(&value, alignof(T)), sizeof(T));
  }

  KOKKOS_FORCEINLINE_FUNCTION bool operator==(const BitsOf& other) const {
    Word difference = 0;
    ROWFOLD_UNROLL
    for (unsigned k = 0; k < sizeof(T) / sizeof(Word); ++k) difference |= words[k] ^ other.words[k];
    return difference == 0;
  }

  /// Its high bits are the good ones.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t hash(std::uint32_t state = 0) const {
    ROWFOLD_UNROLL
    for (const Word word : words) {
      state ^= word;
      state = (state ^ state >> 15) * 0x9E3779B1U;
    }
    return state;
  }
};

template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool same_bits(const T& a, const T& b) {
  return BitsOf<T>(a) == BitsOf<T>(b);
}

}  // namespace rowfold::detail
