// Two ways for a segmented sum to learn where rows end: from a plan's bits, or from A's offsets.
#pragma once

#include "registers.hpp"

#include <rowfold/detail/backend/simd.hpp>

#include <immintrin.h>

#include <cstdint>

namespace rowfold::detail::simd {

template <class V>
struct KeptEnds {
  /// The most entries that are summed before their rows are written.
  static constexpr int chunk = 512;

  const std::uint32_t* row_ends;
  const std::uint32_t* filled_rows;

  /// The bits are read too slowly for the processor to fetch them ahead, and branches wait on them.
  void start_chunk(std::int64_t row, std::int64_t begin, std::int64_t) const {
    fetch_ahead<V, Cache::l1>(row_ends + (begin >> 5), 192);
    if (filled_rows != nullptr) fetch_ahead<V, Cache::l1>(filled_rows + (row >> 5), 128);
  }
  /// A bit for each of the next 32 entries, set if a row ends with it.
  std::uint32_t ends_from(std::int64_t position) const { return bits_from(row_ends, position); }
  /// Whether the chunk, in which that many rows with entries end, may have empty ones.
  bool has_empty_rows(int) const { return filled_rows != nullptr; }
  /// A bit for each of a register's rows, set if it has entries.
  unsigned filled_from(std::int64_t row) const { return bits_from(filled_rows, row); }

 private:
  static std::uint32_t bits_from(const std::uint32_t* words, std::int64_t index) {
    std::uint64_t both = 0;
    __builtin_memcpy(&both, words + (index >> 5), sizeof both);
    return static_cast<std::uint32_t>(both >> (index & 31));
  }
};

/// Flags each row's last entry with a byte. Unlike bits, those can be set without waiting for each
/// other.
template <class V, class Offset>
class FoundEnds {
 public:
  static constexpr int chunk = 1024;
  /// With room before it for the empty rows that lead a chunk.
  using Flags = std::int8_t[32 + chunk + 32];

  FoundEnds(Flags& flags, const Offset* row_map, std::int64_t end_row)
      : flags_(flags + 32), row_map_(row_map), end_row_(end_row) {}

  void start_chunk(std::int64_t row, std::int64_t begin, std::int64_t end) {
    constexpr int batch = 4;
    for (std::int64_t k = 0; k < end - begin; k += 32) {
      auto zeros = _mm256_setzero_si256();
      asm("" : "+x"(zeros));  // Or the compiler makes it a slow string instruction.
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(flags_ + k), zeros);
    }
    begin_ = begin;
    const auto end_of = [&](std::int64_t any) {
      return static_cast<std::int64_t>(row_map_[any + 1]);
    };
    const auto flag = [&](std::int64_t any) { flags_[end_of(any) - begin - 1] = -1; };
    std::int64_t next = row;
    for (; next + batch <= end_row_ && end_of(next + batch - 1) <= end; next += batch) {
      stream_ahead<V>(row_map_ + next);
      for (int k = 0; k < batch; ++k) flag(next + k);
    }
    for (; next < end_row_ && end_of(next) <= end; ++next) flag(next);
    rows_ = next - row;
  }

  std::uint32_t ends_from(std::int64_t position) const {
    return _mm256_movemask_epi8(
        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(flags_ + (position - begin_))));
  }

  bool has_empty_rows(int filled) const { return filled != rows_; }

  unsigned filled_from(std::int64_t row) const {
    const Offset* offsets = row_map_ + row;
    unsigned empty = 0;
    if (row + V::lanes <= end_row_) {
      for (int k = 0; k < V::lanes; k += 4) empty |= four_empty(offsets + k) << k;
    } else {
      for (int k = 0; k < end_row_ - row; ++k) empty |= unsigned{offsets[k] == offsets[k + 1]} << k;
    }
    return ~empty;
  }

 private:
  static unsigned four_empty(const Offset* offsets) {
    if constexpr (sizeof(Offset) == 4) {
      const auto from = [&](int k) {
        return _mm_loadu_si128(reinterpret_cast<const __m128i*>(offsets + k));
      };
      return _mm_movemask_ps(_mm_castsi128_ps(_mm_cmpeq_epi32(from(0), from(1))));
    } else {
      const auto from = [&](int k) {
        return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(offsets + k));
      };
      return _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(from(0), from(1))));
    }
  }

  std::int8_t* flags_;
  const Offset* row_map_;
  std::int64_t end_row_;
  std::int64_t begin_ = 0;
  std::int64_t rows_ = 0;  ///< That end in the chunk.
};

}  // namespace rowfold::detail::simd
