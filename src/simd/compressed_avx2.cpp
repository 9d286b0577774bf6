#include "compressed.hpp"
#include "compressed_tables.hpp"

#include <immintrin.h>

namespace rowfold::detail::simd {
namespace {

struct Registers {
  static constexpr int bytes = 32;
  static constexpr bool prefetches = true, permutes = false;

  template <class Code>
  static __m256d each_at(const double* table, const Code* codes) {
    return __m256d{table[codes[0]], table[codes[1]], table[codes[2]], table[codes[3]]};
  }
  template <class Code>
  static __m256 each_at(const float* table, const Code* codes) {
    return __m256{table[codes[0]], table[codes[1]], table[codes[2]], table[codes[3]],
                  table[codes[4]], table[codes[5]], table[codes[6]], table[codes[7]]};
  }

  /// Of the codes that fill a register.
  template <class Code>
  static bool all_equal(const Code* codes) {
    const __m256i all = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(codes));
    const __m128i low = _mm256_castsi256_si128(all);
    const __m256i first =
        sizeof(Code) == 1 ? _mm256_broadcastb_epi8(low) : _mm256_broadcastw_epi16(low);
    return _mm256_movemask_epi8(_mm256_cmpeq_epi8(all, first)) == -1;
  }
};

}  // namespace

const CompressedTable& avx2_compressed_table() {
  static constexpr CompressedTable table{compressed_loops<Registers, float>,
                                         compressed_loops<Registers, double>};
  return table;
}

}  // namespace rowfold::detail::simd
