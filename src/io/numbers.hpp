// Arrays of binary numbers, as other programs store them. Memory follows what has been read, and
// never the count that a header claims.
#pragma once

#include "input.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace rowfold::detail {

struct Encoding {
  enum class Kind : std::uint8_t { signed_integer, unsigned_integer, floating };

  Kind kind;
  std::size_t bytes;  ///< 4 or 8, or for an integer also 1 or 2.
  bool big_endian;
};

/// Throws if the input ends early. `what` names the numbers in messages, in the plural.
std::vector<std::int64_t> read_integers(Input& input, Encoding encoding, std::int64_t count,
                                        const std::string& what);

/// Also throws unless each is at least 0, and less than `bound`.
std::vector<std::int32_t> read_indices(Input& input, Encoding encoding, std::int64_t count,
                                       std::int64_t bound, const std::string& what);

/// Stops where the input ends, and returns how many bytes it read.
std::uint64_t append_doubles(Input& input, Encoding encoding, std::size_t count,
                             std::vector<double>& doubles);

[[noreturn]] void fail_cut_short(const Input& input, const std::string& what);

}  // namespace rowfold::detail
