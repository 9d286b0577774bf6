// Inner loops in a CPU's vector instructions. They are compiled in src/simd, once for each
// instruction set, and chosen at run time, so a caller needs no compiler flag.
#pragma once

#include <rowfold/detail/core/formats.hpp>

#include <cstdint>

namespace rowfold::detail::simd {

/// Laid out as Kokkos::complex<double> is.
struct Complex {
  double real, imag;
};

template <class T>
inline constexpr T unit = 1;
template <>
inline constexpr Complex unit<Complex>{1, 0};

/// One x and one y, both contiguous.
template <class T>
struct Vectors {
  const T* x;
  T* y;
  T alpha, beta;
  bool conjugated = false;
};

/// Strides count elements.
template <class T>
struct Multivector {
  T* data;
  std::int64_t row_stride, vector_stride;
};

/// The most bytes of a row of y that a routine takes at once.
inline constexpr int widest_row = 256;

/// Any number of vectors that fits `widest_row`, in any layout.
template <class T>
struct Multivectors {
  Multivector<const T> x;
  Multivector<T> y;
  T alpha, beta;
  int count;
  bool conjugated;
  /// y is not read, and will have left the caches before anything needs it.
  bool streamed;
};

/// Rows [first_row, end_row) end within positions [begin, end).
template <class A>
struct Span {
  std::int64_t first_row, end_row;
  std::int64_t begin, end;
  const int* entries;
  const A* values;
  /// The matrix stays in the threads' own caches, so prefetching would only cost time.
  bool cached = false;
};

/// Positions, of 4 or 8 bytes each.
struct Offsets {
  const void* data;
  int bytes;
};

inline constexpr int longest_dense_run = 8;
inline constexpr int largest_group = 6;

/// See kernels/host/dense_runs.hpp.
struct DenseRuns {
  /// For each row, the size of the group that it leads, or zero.
  const std::uint8_t* groups;
  /// For each row, its first run. Only leaders have runs. Null if groups gather x instead.
  const std::uint32_t* starts;
  /// For each run, its first column and a bit for each entry.
  const int* columns;
  const std::uint8_t* masks;
};

/// Where a group's rows, blocks and values start. See kernels/blocks/found_blocks.hpp.
struct Group {
  int row;
  std::uint32_t block, value;
};

template <class A>
struct Groups {
  const Group* groups;
  const int* columns;
  const A* values;
  int width;
};

/// How to sum the rows of contiguous vectors, with no plan data.
enum class Loop {
  plain,
  scanned,  ///< By segments of a register. Only for one vector.
  grouped,  ///< Rows that are found to have the same columns share their fetches of x.
};

/// A span with the rest of its CsrRef. `sources.data` and `dense` may be null.
template <class A>
struct Rows : Span<A> {
  Offsets row_map, sources;
  std::int64_t cols;
  int block;
  const DenseRuns* dense = nullptr;
  Loop loop = Loop::plain;
};

/// Coded values, to be read in place of the plain ones. Without parts there are none.
struct Codes {
  const ValuePart* parts = nullptr;
  const char* block = nullptr;
  /// 2^shift spans or slices make a part.
  int shift = 0;

  const ValuePart* part_of(std::int64_t unit) const {
    return parts != nullptr ? parts + (unit >> shift) : nullptr;
  }
};

/// A span's TileData, and its part of any Codes. All but row_ends may be null.
struct Marks {
  const std::uint32_t* row_ends;
  const std::uint32_t* filled_rows;
  const int* pages;
  const std::uint16_t* codes;
  const ValuePart* value_part = nullptr;
  const char* value_block = nullptr;
};

inline constexpr int slice_rows = 32;

template <class A>
struct Slices {
  std::int64_t rows;
  const BasicSlice<std::uint32_t>* slices;
  const std::uint8_t* order;
  const SliceStep<std::uint32_t>* steps;
  const char* columns;
  const A* values;
  bool cached;
  Codes codes = {};
  /// The step whose values come first.
  std::int64_t first_step = 0;
};

/// See kernels/compressed/row_classes.hpp.
template <class T>
struct Classes {
  const std::uint16_t* of_row;
  const std::uint8_t* lengths;
  const ClassTerms<T>* terms;
  int stride;
};

/// See kernels/compressed/mirrored_diagonals.hpp.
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

/// For a matrix of A and vectors of T. Complex numbers have no `blocks`, `groups`, `segments` or
/// Codes.
template <class A, class T = A>
struct Routines {
  /// These two finish a span's rows. The sums of the entries that follow the last go to `open`: one
  /// for each vector, for each row of a block.
  void (*rows)(const Rows<A>&, const Multivectors<T>&, T* open);
  void (*blocks)(const Rows<A>&, const Multivectors<T>&, T* open);
  /// The same for one vector, whose open sum it returns.
  T (*segments)(const Span<A>&, const Marks&, const Vectors<T>&);
  void (*slices)(const Slices<A>&, std::int64_t first, std::int64_t last, const Vectors<T>&);
  /// Scales y for A's columns [first, last), and adds to it the span's transposed terms for those.
  void (*scatter)(const Rows<A>&, std::int64_t first, std::int64_t last, const Multivectors<T>&);
  /// Copies rows [first, last) of x to y, whose vectors are neighbours.
  void (*interleave)(std::int64_t first, std::int64_t last, const Multivectors<T>&);

  /// `rows` for one real, contiguous vector and 64-bit columns. To narrow those first would take
  /// as long as this takes.
  T (*wide_rows)(const Rows<A>&, const std::int64_t* columns, const Vectors<T>&) = nullptr;
  void (*groups)(const Groups<A>&, std::int64_t first, std::int64_t last,
                 const Vectors<T>&) = nullptr;

  // The rest serve options.compress, and are null unless A and T are the same real type.

  /// Finishes the rows from `first` on, and returns `last` or the first stray row before it.
  std::int64_t (*classes)(const Classes<T>&, std::int64_t first, std::int64_t last,
                          const Vectors<T>&) = nullptr;
  void (*diagonals)(const Diagonals<T>&, std::int64_t first, std::int64_t last,
                    const Vectors<T>&) = nullptr;
  /// These count rows of blocks, which must come in order from the start of their share.
  void (*half_blocks)(const HalfBlocks<T>&, std::int64_t first, std::int64_t last,
                      const Vectors<T>&) = nullptr;
};

/// The routines of one instruction set.
struct Table : Routines<float>, Routines<double>, Routines<float, double>, Routines<Complex> {
  /// Copies 64-bit columns as int.
  void (*narrow)(const void* columns, std::int64_t count, int* copy);
};

enum class Level { portable, avx2, avx512, avx512_gather };

/// The best for this processor, unless `use` has set another.
Level level();
/// Lets tests compare the levels; not while a product runs. False if the processor lacks it.
bool use(Level wanted);

/// Null at the portable level.
const Table* table();

template <class A, class T = A>
const Routines<A, T>* routines() {
  return table();
}

}  // namespace rowfold::detail::simd
