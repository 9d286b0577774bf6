// Version 1 of the binary format, as docs/files.md describes it. Users keep these files: a change
// of layout is a new version with a reader of its own, and this one stays.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace rowfold::detail {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "rowfold::io reads and writes little-endian numbers in place");

/// The first byte keeps it from being taken for text.
constexpr std::string_view binary_magic = "\x89ROWFOLD";

/// What follows the magic.
struct BinaryHeader {
  std::uint32_t version = 1;
  std::uint8_t field = 0;
  std::uint8_t offset_bytes = 4;
  std::uint8_t column_bytes = 4;
  std::uint8_t value_bytes = 8;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t nnz = 0;
  std::uint64_t source_stamp = 0;  ///< In a cache, a hash of its source. Otherwise 0.
};
static_assert(sizeof(BinaryHeader) == 40);

/// Each array is followed by enough zeros for the next to be aligned in a mapped file.
constexpr std::size_t padding_after(std::uint64_t bytes) {
  return (8 - bytes % 8) % 8;
}

/// Small enough to stay in the processor's cache between reading, hashing and checking.
constexpr std::size_t binary_piece_bytes = std::size_t{128} << 10;

}  // namespace rowfold::detail
