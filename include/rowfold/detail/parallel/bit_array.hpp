// One bit for each of a range of indices, read a few at a time from any index.
#pragma once

#include <rowfold/detail/backend/memory.hpp>
#include <rowfold/detail/core/storage.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail {

struct BitArray {
  Array<std::uint32_t> words;

  /// With a spare word, so that `from` may always read two.
  void lay_out(Carver& carve, std::int64_t bits) { carve(words, bits / 32 + 2); }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t word_count() const { return words.size(); }

  KOKKOS_FUNCTION void set_atomically(std::int64_t index) const {
    Kokkos::atomic_fetch_or(&words(index >> 5), std::uint32_t{1} << (index & 31));
  }

  KOKKOS_FORCEINLINE_FUNCTION bool test(std::int64_t index) const {
    return (load(words(index >> 5)) >> (index & 31) & 1) != 0;
  }

  /// The 32 bits from `origin + offset` on.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t from(std::int64_t origin, int offset) const {
    offset += static_cast<int>(origin & 31);
    const std::uint32_t* pair = words.data() + (origin >> 5) + (offset >> 5);
    const std::uint64_t both = std::uint64_t{load(pair[1])} << 32 | load(pair[0]);
    return static_cast<std::uint32_t>(both >> (offset & 31));
  }
};

}  // namespace rowfold::detail
