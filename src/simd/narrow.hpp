// Copies 64-bit columns as int.
#pragma once

#include "registers.hpp"

#include <immintrin.h>

#include <cstdint>

namespace rowfold::detail::simd {

template <class V>
void narrow(const void* columns, std::int64_t count, int* copy) {
  const ClearUpperHalves<V> on_return;
  const auto* wide = static_cast<const char*>(columns);
  std::int64_t k = 0;
  for (; k + 8 <= count; k += 8, wide += 64) {
    stream_ahead<V>(reinterpret_cast<const std::int64_t*>(wide));
    const auto* halves = reinterpret_cast<const float*>(wide);
    const __m256 low = _mm256_shuffle_ps(_mm256_loadu_ps(halves), _mm256_loadu_ps(halves + 8),
                                         _MM_SHUFFLE(2, 0, 2, 0));
    _mm256_storeu_si256(
        reinterpret_cast<__m256i*>(copy + k),
        _mm256_permute4x64_epi64(_mm256_castps_si256(low), _MM_SHUFFLE(3, 1, 2, 0)));
  }
  for (; k < count; ++k, wide += 8) __builtin_memcpy(copy + k, wide, sizeof(int));
}

}  // namespace rowfold::detail::simd
