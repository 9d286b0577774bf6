// Sums a span row by row, for one contiguous vector of complex numbers.
#pragma once

#include "packs.hpp"
#include "registers.hpp"
#include "runs.hpp"

#include <rowfold/detail/backend/simd.hpp>

#include <immintrin.h>

#include <cstdint>

namespace rowfold::detail::simd {

/// Two sums of products. Lanes hold the products of like parts, and of unlike ones.
template <class V>
struct ComplexSums {
  __m256d like{}, unlike{};

  void add(__m256d a, __m256d factors) {
    like += a * factors;
    unlike += a * _mm256_permute_pd(factors, 0b0101);
  }

  __m256d totals(bool conjugated) const {
    const __m256d signs = conjugated ? __m256d{1, -1, 1, -1} : __m256d{-1, 1, -1, 1};
    return _mm256_unpacklo_pd(like, unlike) + signs * _mm256_unpackhi_pd(like, unlike);
  }
};

/// Two entries at a time.
template <class V>
__m128d complex_dot(const int* columns, const Complex* values, std::int64_t count, const Complex* x,
                    bool conjugated) {
  using One = Pack<V, Complex, 1>;
  ComplexSums<V> sums;
  stream_ahead<V>(columns);
  for (; count >= 2; count -= 2, columns += 2, values += 2) {
    stream_ahead<V>(columns);
    stream_ahead<V>(values);
    sums.add(Pack<V, Complex, 2>::load(values),
             _mm256_set_m128d(One::load(x + columns[1]), One::load(x + columns[0])));
  }
  if (count > 0) {
    sums.add(_mm256_zextpd128_pd256(One::load(values)),
             _mm256_zextpd128_pd256(One::load(x + columns[0])));
  }
  const __m256d two = sums.totals(conjugated);
  return _mm256_castpd256_pd128(two) + _mm256_extractf128_pd(two, 1);
}

template <class V>
ROWFOLD_FLATTEN void complex_rows(const Rows<Complex>& rows, const Multivectors<Complex>& vectors,
                                  Complex* open) {
  const ClearUpperHalves<V> on_return;
  const Rows<Complex> span = rows;  // Copies that no store to y can alias.
  const Multivectors<Complex> v = vectors;
  std::int64_t begin = span.begin;
  const auto sum_until = [&](std::int64_t end) {
    return complex_dot<V>(span.entries + begin, span.values + begin, end - begin, v.x.data,
                          v.conjugated);
  };
  for (std::int64_t row = span.first_row; row < span.end_row; ++row) {
    const std::int64_t end = position_at<V>(span.row_map, row + 1);
    finish_element<V>(v, v.y.data + row, sum_until(end));
    begin = end;
  }
  Pack<V, Complex, 1>::store(open, sum_until(span.end));
}

}  // namespace rowfold::detail::simd
