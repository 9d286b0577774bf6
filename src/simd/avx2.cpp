#include "recipes.hpp"
#include "routines.hpp"
#include "tables.hpp"

#include <immintrin.h>

#include <cstdint>

namespace rowfold::detail::simd {
namespace {

template <class Mask, int Lanes>
__m256i in_register(const Mask (&masks)[Lanes]) {
  return _mm256_load_si256(reinterpret_cast<const __m256i*>(masks));
}
__m256i in_register(std::int32_t mask) {
  return _mm256_set1_epi32(mask);
}
__m256i in_register(std::int64_t mask) {
  return _mm256_set1_epi64x(mask);
}

template <class Masks, class Values>
Values where(const Masks& masks, Values values) {
  return Values(__m256i(values) & in_register(masks));
}

template <class Values>
Values permute(Values values, const std::int8_t (&words)[8]) {
  const __m256i sources = _mm256_cvtepi8_epi32(_mm_loadu_si64(words));
  return Values(_mm256_permutevar8x32_ps(__m256(values), sources));
}

template <int Bytes, class Values>
Values shift_within_halves(Values values) {
  return Values(_mm256_bslli_epi128(__m256i(values), Bytes));
}

template <class T>
struct Common {
  static constexpr int lanes = Scan<T>::lanes;
  static constexpr unsigned all = (1U << lanes) - 1;
  static constexpr bool prefetches = true, has_tables = false;

  static __m256i signs(unsigned mask) { return in_register(recipes<Selection<T>>.of[mask].masks); }

  template <class Values>
  static Values only(Values values, unsigned mask) {
    return Values(__m256i(values) & signs(mask));
  }
  template <class Values>
  static Values expand(Values values, unsigned mask) {
    return only(permute(values, recipes<Scan<T>>.of[mask].expanded), mask);
  }
  template <class Columns>
  static void spill(void* to, Columns columns) {
    __builtin_memcpy(to, &columns, sizeof columns);
  }

  static __m256d load_three(const double* from) {
    return _mm256_maskload_pd(from, _mm256_setr_epi64x(-1, -1, -1, 0));
  }
  static __m128 load_three(const float* from) {
    return _mm_maskload_ps(from, _mm_setr_epi32(-1, -1, -1, 0));
  }

  static void stream_line(char* to, const char* from) {
    for (int half = 0; half < 2; ++half) {
      _mm256_stream_si256(reinterpret_cast<__m256i*>(to) + half,
                          _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from) + half));
    }
  }

  /// Of the codes that fill a register.
  template <class Code>
  static bool all_equal(const Code* codes) {
    const __m256i loaded = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(codes));
    const __m128i low = _mm256_castsi256_si128(loaded);
    const __m256i first =
        sizeof(Code) == 1 ? _mm256_broadcastb_epi8(low) : _mm256_broadcastw_epi16(low);
    return _mm256_movemask_epi8(_mm256_cmpeq_epi8(loaded, first)) == -1;
  }

  /// The nth set bit alone, counting from 0, or zero.
  static unsigned nth_bit(unsigned bits, int nth) {
    for (; nth > 0; --nth) bits &= bits - 1;
    return bits & -bits;
  }
};

struct Floats : Common<float> {
  using Values = __m256;

  static __m256i load_columns(const int* from, unsigned mask) {
    return _mm256_maskload_epi32(from, signs(mask));
  }

  static Values load(const float* from) { return _mm256_loadu_ps(from); }
  static Values load(const float* from, unsigned mask) {
    if (__builtin_constant_p(mask) && mask == all) return load(from);
    return _mm256_maskload_ps(from, signs(mask));
  }
  static void store(float* to, Values values, unsigned mask) {
    if (mask == all) return _mm256_storeu_ps(to, values);
    _mm256_maskstore_ps(to, signs(mask), values);
  }
  static float sum(Values values) {
    const __m128 four = _mm256_castps256_ps128(values) + _mm256_extractf128_ps(values, 1);
    const __m128 two = four + _mm_movehl_ps(four, four);
    return two[0] + two[1];
  }
  static Values close_rows(Values terms, unsigned ends, Values& carry) {
    const Scan<float>& scan = recipes<Scan<float>>.of[ends];
    terms += where(scan.one_before, shift_within_halves<4>(terms));
    terms += where(scan.two_before, shift_within_halves<8>(terms));
    const __m128 lower = _mm_permute_ps(_mm256_castps256_ps128(terms), 0xff);
    terms += where(scan.lower_half, _mm256_set_m128(lower, lower));
    const Values closed = permute(terms, scan.compressed) + _mm256_blend_ps(Values{}, carry, 1);
    const Values last = _mm256_permutevar8x32_ps(terms, _mm256_set1_epi32(lanes - 1));
    carry = where(scan.no_ends, carry) + where(scan.left_open, last);
    return closed;
  }
};

struct Doubles : Common<double> {
  using Values = __m256d;
  using Common::only;

  static __m128i load_columns(const int* from, unsigned mask) {
    return _mm_maskload_epi32(from, _mm256_castsi256_si128(Floats::signs(mask)));
  }
  static __m128i only(__m128i columns, unsigned mask) {
    return columns & _mm256_castsi256_si128(Floats::signs(mask));
  }

  static Values load(const double* from) { return _mm256_loadu_pd(from); }
  static Values load(const double* from, unsigned mask) {
    if (__builtin_constant_p(mask) && mask == all) return load(from);
    return _mm256_maskload_pd(from, signs(mask));
  }
  static Values load(const float* from) { return _mm256_cvtps_pd(_mm_loadu_ps(from)); }
  static Values load(const float* from, unsigned mask) {
    if (__builtin_constant_p(mask) && mask == all) return load(from);
    return _mm256_cvtps_pd(_mm_maskload_ps(from, _mm256_castsi256_si128(Floats::signs(mask))));
  }
  static void store(double* to, Values values, unsigned mask) {
    if (mask == all) return _mm256_storeu_pd(to, values);
    _mm256_maskstore_pd(to, signs(mask), values);
  }
  static double sum(Values values) {
    const __m128d two = _mm256_castpd256_pd128(values) + _mm256_extractf128_pd(values, 1);
    return two[0] + two[1];
  }
  static Values close_rows(Values terms, unsigned ends, Values& carry) {
    const Scan<double>& scan = recipes<Scan<double>>.of[ends];
    terms += where(scan.one_before, shift_within_halves<8>(terms));
    terms += where(scan.lower_half, _mm256_permute4x64_pd(terms, 0x55));
    const Values closed = permute(terms, scan.compressed) + _mm256_blend_pd(Values{}, carry, 1);
    const Values last = _mm256_permute4x64_pd(terms, 0xff);
    carry = where(scan.no_ends, carry) + where(scan.left_open, last);
    return closed;
  }
};

}  // namespace

const Table& avx2_table() {
  static constexpr Table table = table_of<WithSingleLoads, Floats, Doubles>;
  return table;
}

}  // namespace rowfold::detail::simd
