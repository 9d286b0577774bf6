#include "compressed.hpp"
#include "compressed_tables.hpp"

#include <immintrin.h>

namespace rowfold::detail::simd {
namespace {

struct Registers {
  static constexpr int bytes = 32;
  static constexpr bool prefetches = true, permutes = false;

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
