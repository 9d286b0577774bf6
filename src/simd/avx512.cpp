#include "routines.hpp"
#include "tables.hpp"

#include <immintrin.h>

#include <cstdint>

// GCC's intrinsics start from registers that they leave undefined on purpose.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif

namespace rowfold::detail::simd {
namespace {

struct Common {
  static constexpr bool prefetches = true, has_tables = true;

  /// A span's 32 pages fill two registers, and one instruction looks up a register of codes.
  struct Pages {
    __m512i low, high;

    explicit Pages(const int* pages)
        : low(_mm512_loadu_si512(pages)), high(_mm512_loadu_si512(pages + 16)) {}

    __m512i decode(__m512i codes) const {
      return _mm512_add_epi32(
          codes, _mm512_permutex2var_epi32(low, _mm512_srli_epi32(codes, page_bits), high));
    }
  };

  static void spill(void* to, __m256i columns) { __builtin_memcpy(to, &columns, sizeof columns); }
  /// In halves, since a load from the upper half of a 64-byte store must wait until that is done.
  static void spill(void* to, __m512i columns) {
    __m256i high = _mm512_extracti64x4_epi64(columns, 1);
    asm("" : "+v"(high));  // Or the compiler joins the two stores again.
    spill(to, _mm512_castsi512_si256(columns));
    spill(static_cast<__m256i*>(to) + 1, high);
  }

  static __m256d load_three(const double* from) { return _mm256_maskz_loadu_pd(0b111, from); }
  static __m128 load_three(const float* from) { return _mm_maskz_loadu_ps(0b111, from); }

  static void stream_line(char* to, const char* from) {
    _mm512_stream_si512(reinterpret_cast<__m512i*>(to), _mm512_loadu_si512(from));
  }

  /// The nth set bit alone, counting from 0, or zero.
  static unsigned nth_bit(unsigned bits, int nth) { return _pdep_u32(1U << nth, bits); }
};

template <class V>
typename V::Values scan_with_masks(typename V::Values terms, unsigned ends,
                                   typename V::Values& carry) {
  unsigned joined = ~(ends << 1) & ~1U;  // Lanes in the same row as the one `distance` before.
  terms = V::template add_shifted<1>(terms, joined);
  joined &= joined << 1;
  terms = V::template add_shifted<2>(terms, joined);
  joined &= joined << 2;
  terms = V::template add_shifted<4>(terms, joined);
  if constexpr (V::lanes > 8) terms = V::template add_shifted<8>(terms, joined & joined << 4);
  terms = V::add(terms, carry, ends ^ (ends - 1));
  carry = V::spread_last(terms, (ends >> (V::lanes - 1)) - 1);
  return V::compress(terms, ends);
}

struct Doubles : Common {
  using Values = __m512d;
  static constexpr int lanes = 8;
  static constexpr unsigned all = 0xff;

  static __m256i load_columns(const int* from, unsigned mask = all) {
    return _mm256_maskz_loadu_epi32(mask, from);
  }
  static __m256i load_columns(const std::uint16_t* from, unsigned mask = all) {
    return _mm256_cvtepu16_epi32(_mm_maskz_loadu_epi16(mask, from));
  }
  static __m256i deal(__m256i from, __m256i sources) {
    return _mm256_permutexvar_epi32(sources, from);
  }
  static __m256i decode(const Pages& pages, const std::uint16_t* codes, unsigned mask) {
    return _mm512_castsi512_si256(pages.decode(_mm512_castsi256_si512(load_columns(codes, mask))));
  }
  static __m256i only(__m256i columns, unsigned mask) {
    return _mm256_maskz_mov_epi32(mask, columns);
  }

  static Values load(const double* from, unsigned mask = all) {
    return _mm512_maskz_loadu_pd(mask, from);
  }
  static Values load(const float* from, unsigned mask = all) {
    return _mm512_cvtps_pd(_mm256_maskz_loadu_ps(mask, from));
  }
  static void store(double* to, Values values, unsigned mask) {
    _mm512_mask_storeu_pd(to, mask, values);
  }
  static Values gather(const double* x, __m256i columns, unsigned mask) {
    return _mm512_mask_i32gather_pd(Values{}, mask, columns, x, sizeof(double));
  }
  static Values only(Values values, unsigned mask) { return _mm512_maskz_mov_pd(mask, values); }
  static double sum(Values values) { return _mm512_reduce_add_pd(values); }
  static Values add(Values a, Values b, unsigned mask) { return _mm512_mask_add_pd(a, mask, a, b); }
  template <int Distance>
  static Values add_shifted(Values values, unsigned mask) {
    const __m512i bits = _mm512_castpd_si512(values);
    return add(values, _mm512_castsi512_pd(_mm512_alignr_epi64(bits, bits, lanes - Distance)),
               mask);
  }
  static Values spread_last(Values values, unsigned mask) {
    return _mm512_maskz_permutexvar_pd(mask, _mm512_set1_epi64(lanes - 1), values);
  }
  static Values compress(Values values, unsigned mask) {
    return _mm512_mask_compress_pd(values, mask, values);
  }
  static Values expand(Values values, unsigned mask) {
    return _mm512_maskz_expand_pd(mask, values);
  }
  static Values close_rows(Values terms, unsigned ends, Values& carry) {
    return scan_with_masks<Doubles>(terms, ends, carry);
  }

  static __m512i indices(const char* codes) {
    return _mm512_maskz_cvtepu8_epi64(all,
                                      _mm_loadu_si128(reinterpret_cast<const __m128i*>(codes)));
  }
  static Values permute(Values low, Values high, __m512i at) {
    return _mm512_permutex2var_pd(low, at, high);
  }
  /// `high` for the indices that have that bit, and else `low`.
  static Values choose(Values low, Values high, __m512i at, int bit) {
    return _mm512_mask_blend_pd(_mm512_test_epi64_mask(at, _mm512_set1_epi64(bit)), low, high);
  }
};

struct Floats : Common {
  using Values = __m512;
  static constexpr int lanes = 16;
  static constexpr unsigned all = 0xffff;

  static __m512i load_columns(const int* from, unsigned mask = all) {
    return _mm512_maskz_loadu_epi32(mask, from);
  }
  static __m512i load_columns(const std::uint16_t* from, unsigned mask = all) {
    return _mm512_cvtepu16_epi32(_mm256_maskz_loadu_epi16(mask, from));
  }
  static __m512i deal(__m512i from, __m512i sources) {
    return _mm512_permutexvar_epi32(sources, from);
  }
  static __m512i decode(const Pages& pages, const std::uint16_t* codes, unsigned mask) {
    return pages.decode(load_columns(codes, mask));
  }

  static Values load(const float* from, unsigned mask = all) {
    return _mm512_maskz_loadu_ps(mask, from);
  }
  static void store(float* to, Values values, unsigned mask) {
    _mm512_mask_storeu_ps(to, mask, values);
  }
  static Values gather(const float* x, __m512i columns, unsigned mask) {
    return _mm512_mask_i32gather_ps(Values{}, mask, columns, x, sizeof(float));
  }
  static __m512i only(__m512i columns, unsigned mask) {
    return _mm512_maskz_mov_epi32(mask, columns);
  }
  static Values only(Values values, unsigned mask) { return _mm512_maskz_mov_ps(mask, values); }
  static float sum(Values values) { return _mm512_reduce_add_ps(values); }
  static Values add(Values a, Values b, unsigned mask) { return _mm512_mask_add_ps(a, mask, a, b); }
  template <int Distance>
  static Values add_shifted(Values values, unsigned mask) {
    const __m512i bits = _mm512_castps_si512(values);
    return add(values, _mm512_castsi512_ps(_mm512_alignr_epi32(bits, bits, lanes - Distance)),
               mask);
  }
  static Values spread_last(Values values, unsigned mask) {
    return _mm512_maskz_permutexvar_ps(mask, _mm512_set1_epi32(lanes - 1), values);
  }
  static Values compress(Values values, unsigned mask) {
    return _mm512_mask_compress_ps(values, mask, values);
  }
  static Values expand(Values values, unsigned mask) {
    return _mm512_maskz_expand_ps(mask, values);
  }
  static Values close_rows(Values terms, unsigned ends, Values& carry) {
    return scan_with_masks<Floats>(terms, ends, carry);
  }

  static __m512i indices(const char* codes) {
    return _mm512_maskz_cvtepu8_epi32(all,
                                      _mm_loadu_si128(reinterpret_cast<const __m128i*>(codes)));
  }
  static Values permute(Values low, Values high, __m512i at) {
    return _mm512_permutex2var_ps(low, at, high);
  }
  static Values choose(Values low, Values high, __m512i at, int bit) {
    return _mm512_mask_blend_ps(_mm512_test_epi32_mask(at, _mm512_set1_epi32(bit)), low, high);
  }
};

/// Whether nearby entries reach over more of x than an L2 cache holds, in most of a few samples.
template <class T, class A>
bool is_scattered(const Span<A>& span) {
  constexpr int samples = 5, window = 256, stride = 32;
  constexpr std::int64_t reach = (std::int64_t{2} << 20) / sizeof(T);
  const std::int64_t room = span.end - span.begin - window;
  int scattered = 0;
  for (int sample = 0; sample < samples && room > 0; ++sample) {
    const int* columns = span.entries + span.begin + room * sample / samples;
    int low = columns[0], high = columns[0];
    for (int k = stride - 1; k < window; k += stride - 1) {
      low = columns[k] < low ? columns[k] : low;
      high = columns[k] > high ? columns[k] : high;
    }
    scattered += high - low > reach ? 1 : 0;
  }
  return 2 * scattered > samples;
}

// Even where gathers are fast, single loads keep more cache misses in flight.

template <class V, class A, class T>
void rows_either_way(const Rows<A>& span, const Multivectors<T>& v, T* open) {
  if (is_scattered<T>(span)) return rows_with_single_loads<V, A, T>(span, v, open);
  rows_with_gathers<V, A, T>(span, v, open);
}

template <class V, class A, class T>
void scanned_either_way(const Rows<A>& span, const Multivectors<T>& v, T* open) {
  (is_scattered<T>(span) ? scanned_rows<SingleLoads<V>, A, T> : scanned_rows<V, A, T>)(span, v,
                                                                                       open);
}

template <class V, class A, class T>
T segments_either_way(const Span<A>& span, const Marks& marks, const Vectors<T>& v) {
  return marks.pages == nullptr && is_scattered<T>(span) ? segments<SingleLoads<V>>(span, marks, v)
                                                         : segments<V>(span, marks, v);
}

template <class V, class A, class T>
struct WithGathers {
  static constexpr auto rows = rows_either_way<V, A, T>;
  static constexpr auto scanned = scanned_either_way<V, A, T>;
  static constexpr auto grouped = grouped_rows<V, A, T>;
  static constexpr auto dense = dense_rows<V, A, T>;
  static constexpr auto by_segments = segments_either_way<V, A, T>;
  static constexpr auto by_slices = slices<V, A, T>;
};

}  // namespace

const Table& avx512_table() {
  static constexpr Table table = table_of<WithSingleLoads, Floats, Doubles>;
  return table;
}

const Table& avx512_gather_table() {
  static constexpr Table table = table_of<WithGathers, Floats, Doubles>;
  return table;
}

}  // namespace rowfold::detail::simd
