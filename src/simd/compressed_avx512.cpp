#include "compressed.hpp"
#include "compressed_tables.hpp"

namespace rowfold::detail::simd {
namespace {

struct Registers {
  static constexpr int bytes = 64;
  static constexpr bool prefetches = true, permutes = true;

  static __m512 load(const float* from) { return _mm512_loadu_ps(from); }
  static __m512d load(const double* from) { return _mm512_loadu_pd(from); }

  template <class T>
  static __m512i indices(const char* codes) {
    const __m128i all = _mm_loadu_si128(reinterpret_cast<const __m128i*>(codes));
    return sizeof(T) == 4 ? _mm512_maskz_cvtepu8_epi32(0xffff, all)
                          : _mm512_maskz_cvtepu8_epi64(0xff, all);
  }

  static __m512 permute(__m512 low, __m512 high, __m512i at) {
    return _mm512_permutex2var_ps(low, at, high);
  }
  static __m512d permute(__m512d low, __m512d high, __m512i at) {
    return _mm512_permutex2var_pd(low, at, high);
  }

  /// `high` for the indices that lie past that many registers, and else `low`.
  static __m512 choose(__m512 low, __m512 high, __m512i at, int registers) {
    return _mm512_mask_blend_ps(_mm512_test_epi32_mask(at, _mm512_set1_epi32(16 * registers)), low,
                                high);
  }
  static __m512d choose(__m512d low, __m512d high, __m512i at, int registers) {
    return _mm512_mask_blend_pd(_mm512_test_epi64_mask(at, _mm512_set1_epi64(8LL * registers)), low,
                                high);
  }
};

}  // namespace

const CompressedTable& avx512_compressed_table() {
  static constexpr CompressedTable table{compressed_loops<Registers, float>,
                                         compressed_loops<Registers, double>};
  return table;
}

}  // namespace rowfold::detail::simd
