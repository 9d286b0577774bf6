// Checksums of a whole matrix, on its execution space.
#pragma once

#include <rowfold/detail/core/scalars.hpp>
#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/parallel/launch.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <cstring>

namespace rowfold::detail {

/// Every bit of the result depends on every bit of both.
KOKKOS_INLINE_FUNCTION std::uint64_t mix(std::uint64_t state, std::uint64_t word) {
  state = (state + 1) * 0x9E3779B97F4A7C15U + word;
  for (int round = 0; round < 2; ++round) state = (state ^ state >> 32) * 0xD6E8FEB86659FD93U;
  return state ^ state >> 32;
}

template <class T>
KOKKOS_FUNCTION std::uint64_t mix_value(std::uint64_t state, const T& value) {
  if constexpr (is_complex<T>) {
    return mix_value(mix_value(state, value.real()), value.imag());
  } else if constexpr (sizeof(T) > sizeof(state)) {  // Its bytes may include padding.
    const auto high = static_cast<double>(value);
    return mix_value(mix_value(state, high), static_cast<double>(value - T(high)));
  } else {
    std::uint64_t bits = 0;
    memcpy(&bits, &value, sizeof(T));
    return mix(state, bits);
  }
}

/// A sum of hashes, so the order in which they are taken does not matter.
struct Digest {
  std::uint64_t sum = 0;

  KOKKOS_FUNCTION void merge(const Digest& other) { sum += other.sum; }
};

/// Job i takes the ith pair of offsets and of columns. The offsets are not trusted to lead
/// anywhere.
template <class Graph>
struct DigestPattern {
  Graph A;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Digest& digest) const {
    if (2 * i <= A.rows) digest.sum += mix_pair(~i, A.row_map.data() + 2 * i, 2 * i < A.rows);
    if (2 * i < A.nnz())
      digest.sum += mix_pair(i, A.entries.data() + A.first + 2 * i, 2 * i + 1 < A.nnz());
  }

  template <class T>
  KOKKOS_FUNCTION static std::uint64_t mix_pair(std::uint64_t state, const T* pair, bool whole) {
    const auto low = static_cast<std::uint64_t>(pair[0]),
               high = static_cast<std::uint64_t>(pair[whole]);
    return sizeof(T) <= 4 ? mix(state, high << 32 ^ low) : mix(mix(state, low), high);
  }
};

template <class Matrix>
struct DigestValues {
  Matrix A;
  /// Gives zero if each entry that is not zero has an equal one across the diagonal.
  bool asymmetry;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Digest& digest) const {
    const std::int64_t position = A.first + i, size = A.block;
    const std::int64_t row = asymmetry ? A.row_of(position) : 0, column = A.column(position);
    for (std::int64_t k = 0; k < size * size; ++k) {
      const auto value = A.values(position * size * size + k);
      if (!asymmetry) digest.sum += mix_value(mix(i, k), value);
      if (!asymmetry || is_zero(value)) continue;
      const std::int64_t down = row * size + k / size, across = column * size + k % size;
      // Adding zero makes the two signs of a complex number's zero part alike.
      const auto plain = decltype(value)(value + decltype(value)(0));
      digest.sum +=
          mix_value(mix(mix(0, down), across), plain) - mix_value(mix(mix(0, across), down), plain);
    }
  }
};

// These wait for their results.

template <class Exec, class Graph>
std::uint64_t pattern_digest(const Exec& exec, const Graph& A) {
  const std::int64_t pairs = A.rows > 0 ? divide_up(greater(A.rows + 1, A.nnz()), 2) : 0;
  return reduce<Digest>("rowfold::digest", exec, pairs, DigestPattern<Graph>{A}).sum;
}

template <class Exec, class Matrix>
std::uint64_t values_digest(const Exec& exec, const Matrix& A) {
  return reduce<Digest>("rowfold::digest", exec, A.nnz(), DigestValues<Matrix>{A, false}).sum;
}

template <class Exec, class Matrix>
bool is_symmetric(const Exec& exec, const Matrix& A) {
  return reduce<Digest>("rowfold::digest", exec, A.nnz(), DigestValues<Matrix>{A, true}).sum == 0;
}

}  // namespace rowfold::detail
