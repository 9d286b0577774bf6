// The size limits of the readers. docs/files.md states them.
#pragma once

#include <rowfold/detail/io/file_matrix.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

namespace rowfold::detail {

constexpr std::int64_t max_dimension = std::numeric_limits<std::int32_t>::max();

/// Far beyond any memory, and small enough that no count of bytes overflows.
constexpr std::int64_t max_entries = std::int64_t{1} << 48;

/// An empty row costs memory but may take no room in a file, so a few bytes could otherwise
/// claim many gigabytes.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr std::int64_t max_rows_beyond_entries = 10'000;
#else
constexpr std::int64_t max_rows_beyond_entries = 100'000'000;
#endif

constexpr std::size_t max_line_bytes = std::size_t{16} << 20;

/// Gives the count, or refuses the file at `place`.
inline std::int64_t check_limit(const std::string& place, std::int64_t count, const char* what,
                                std::int64_t most) {
  if (count >= 0 && count <= most) return count;
  fail_file(place,
            std::string("the ") + what + " " + std::to_string(count) +
                (count < 0 ? " is negative" : " is above the limit of " + std::to_string(most)));
}

inline void check_sizes(const std::string& place, std::int64_t rows, std::int64_t cols,
                        std::int64_t entries) {
  check_limit(place, rows, "row count", max_dimension);
  check_limit(place, cols, "column count", max_dimension);
  check_limit(place, entries, "entry count", max_entries);
  if (rows - entries <= max_rows_beyond_entries) return;
  fail_file(place, std::to_string(rows) + " rows for " + std::to_string(entries) +
                       " entries: rows may outnumber entries by at most " +
                       std::to_string(max_rows_beyond_entries));
}

}  // namespace rowfold::detail
