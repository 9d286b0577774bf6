// The checks of a call's arguments, and the errors that plans throw. Compiled in src/engine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <new>
#include <stdexcept>
#include <string>

namespace rowfold::detail {

struct Mode {
  bool transposed = false;
  bool conjugated = false;
};

/// Only the first letter counts, in either case.
Mode parse_mode(const char* mode);

/// Where a vector or multivector lies in memory. Strides are in bytes.
struct Footprint {
  const void* data;
  std::int64_t element_bytes;
  std::int64_t rows, row_stride;
  std::int64_t columns, column_stride;
};

/// Throws unless x and y fit a matrix of that size in that mode, and share no element.
void check_vectors(Mode mode, std::int64_t rows, std::int64_t cols, const Footprint& x,
                   const Footprint& y);

/// What the host can know of a matrix without reading it. Rows and columns count blocks.
struct Extents {
  std::int64_t rows, cols, block;
  std::int64_t row_map, entries, values;
  std::uint64_t largest_ordinal;
  bool contiguous;
};

void check_extents(const Extents& A, const char* name = "A");
/// Throws unless both are sound and A * B exists.
void check_factors(const Extents& A, const Extents& B);
/// For options.symmetric.
void check_square(std::int64_t rows, std::int64_t cols);
void check_same_extents(const Extents& planned, const Extents& given);

/// What a solver step does with one of its vectors.
enum class Role {
  factor,           ///< A multiplies it.
  input,            ///< It has a row for each of A's.
  diagonal,         ///< The same in one column, and each of A's rows must have a diagonal.
  output,           ///< It shares no element with another,
  input_or_output,  ///< except with this, which may be the very same vector.
};

struct StepVector {
  const char* name;
  Role role;
  Footprint footprint;
};

/// Throws unless the vectors fit A and each other. The factor comes first.
void check_step(const char* step, const Extents& A, std::initializer_list<StepVector> vectors);

[[noreturn]] void fail_offsets(const char* name, std::int64_t row, std::int64_t begin,
                               std::int64_t end, std::int64_t entries);
[[noreturn]] void fail_column(const char* name, std::int64_t row, std::int64_t column,
                              std::int64_t cols);
[[noreturn]] void fail_option(const std::string& cause);
[[noreturn]] void fail_misuse(const char* cause);
[[noreturn]] void fail_too_large(const std::string& kernel, std::size_t bytes, std::size_t limit);
[[noreturn]] void fail_product_too_large(std::int64_t entries, std::uint64_t limit);

/// What ROWFOLD_CHECK has found changed behind a plan's back.
enum class Stale { pattern, packed_pattern, values, symmetry };
[[noreturn]] void fail_stale(Stale what);
void warn_of_replanning();

/// Whether ROWFOLD_CHECK asks for every planned call to be checked.
bool checks_everything();

class OutOfMemory : public std::bad_alloc {
 public:
  OutOfMemory(const std::string& label, std::size_t bytes);
  const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // Unlike a string, it is copied without throwing.
};

}  // namespace rowfold::detail
