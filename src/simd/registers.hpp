// What the loops have in common. They are written over a type `V` that wraps the registers of one
// instruction set, for one type of number. If V `has_tables`, one instruction looks up a register
// of indices in a table that lies in two others.
//
// All in this folder's headers is a template on V, and each V has internal linkage. An inline
// function shared with other files could be kept by the linker in its vector form, and run where it
// must not.
#pragma once

#include <rowfold/detail/backend/simd.hpp>

#include <immintrin.h>

#include <cstdint>

#ifdef __NVCC_DIAG_PRAGMA_SUPPORT__
#pragma nv_diag_suppress 1675  // nvcc does not know `GCC unroll`, which is for the host compiler.
#endif

// Marks each loop, since GCC stops inlining in a file as large as these become. Under sanitizers it
// would only slow the compiler.
#ifdef __SANITIZE_ADDRESS__
#define ROWFOLD_FLATTEN
#else
#define ROWFOLD_FLATTEN __attribute__((flatten))
#endif

namespace rowfold::detail::simd {

/// Every routine starts with one. GCC may return with the upper halves of the registers in use, and
/// the caller's SSE code then runs up to three times slower.
template <class V>
struct ClearUpperHalves {
  ~ClearUpperHalves() { _mm256_zeroupper(); }
};

/// The lowest `count` lanes, or all of them.
template <class V>
unsigned first_lanes(std::int64_t count) {
  return count >= V::lanes ? V::all : (1U << count) - 1;
}

/// V for a matrix that is in the core's own cache, where a prefetch only competes with the loads.
template <class V>
struct InCache : V {
  static constexpr bool prefetches = false;
};

/// Where a prefetch leaves its line. One on its way to L1 holds one of very few buffers, so that
/// pays only in loops with few other loads.
enum class Cache { l2 = 2, l1 = 3 };

/// One core's own prefetcher keeps too few lines in flight to use its share of the bandwidth.
template <class V, Cache Level = Cache::l2>
void fetch_ahead(const void* now, std::uintptr_t bytes) {
  if (!V::prefetches) return;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the array.
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(now) + bytes),
                     0, static_cast<int>(Level));
}

template <class V, class T>
void stream_ahead(const T* now) {
  constexpr std::uintptr_t entries_ahead = 512;
  fetch_ahead<V>(now, entries_ahead * sizeof(T));
}

template <class V, class T>
Vectors<T> only_vector(const Multivectors<T>& one) {
  return {one.x.data, one.y.data, one.alpha, one.beta};
}

template <class V, class T>
void finish_one(const Vectors<T>& v, std::int64_t row, T sum) {
  v.y[row] = v.beta == 0 ? v.alpha * sum : v.alpha * sum + v.beta * v.y[row];
}

template <class V, class T>
void finish_lanes(const Vectors<T>& v, std::int64_t row, typename V::Values sums, unsigned mask) {
  stream_ahead<V>(v.y + row);
  sums = sums * v.alpha;
  if (v.beta != 0) sums += V::load(v.y + row, mask) * v.beta;
  V::store(v.y + row, sums, mask);
}

}  // namespace rowfold::detail::simd
