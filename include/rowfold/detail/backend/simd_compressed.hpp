// The vector loops of options.compress, compiled in src/simd as those of simd.hpp are.
#pragma once

#include <rowfold/detail/backend/simd.hpp>
#include <rowfold/detail/core/formats.hpp>

#include <cstdint>

namespace rowfold::detail::simd {

template <class T>
struct Classes {
  const std::uint16_t* of_row;
  const std::uint8_t* lengths;
  const ClassTerms<T, int>* terms;
  int stride;
};

template <class T>
struct Diagonals {
  std::int64_t rows, stride;
  int count;
  const int* offsets;
  const std::uint32_t* masks;
  const T* values;
};

/// The values that a row of blocks keeps pending: its own, rounded up to a register.
constexpr int pending_width(int size) {
  return size <= 2 ? 2 : size <= 4 ? 4 : 8;
}

/// See kernels/compressed/host_mirrored_blocks.hpp.
template <class T>
struct HalfBlocks {
  int size;
  const std::int64_t* starts;
  const int* columns;
  const T* values;
  T* pending;
};

template <class T>
struct CompressedRoutines {
  /// Writes the values of places [begin, end) of a part, and perhaps a register more. The part is
  /// not `full`.
  void (*decode)(const char* block, ValuePart, std::int64_t begin, std::int64_t end, T* values);
  /// Finishes the rows from `first` on, and returns `last` or the first stray row before it.
  std::int64_t (*classes)(const Classes<T>&, std::int64_t first, std::int64_t last,
                          const Vectors<T>&);
  void (*diagonals)(const Diagonals<T>&, std::int64_t first, std::int64_t last, const Vectors<T>&);
  /// These count rows of blocks, which must come in order from the start of their share.
  void (*half_blocks)(const HalfBlocks<T>&, std::int64_t first, std::int64_t last,
                      const Vectors<T>&);
};

/// For float or double. Null at the portable level.
template <class T>
const CompressedRoutines<T>* compressed_routines();
template <>
const CompressedRoutines<float>* compressed_routines<float>();
template <>
const CompressedRoutines<double>* compressed_routines<double>();

}  // namespace rowfold::detail::simd
