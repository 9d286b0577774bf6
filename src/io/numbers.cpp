#include "numbers.hpp"

#include <algorithm>
#include <limits>
#include <type_traits>

namespace rowfold::detail {
namespace {

constexpr std::size_t piece_numbers = std::size_t{16} << 10;

template <class Stored>
void swap_bytes(std::vector<Stored>& numbers) {
  for (Stored& number : numbers) {
    auto* const bytes = reinterpret_cast<unsigned char*>(&number);
    std::reverse(bytes, bytes + sizeof number);
  }
}

template <class Stored, class Number, class Convert>
std::uint64_t append_as(Input& input, bool big_endian, std::size_t count,
                        std::vector<Number>& numbers, Convert convert) {
  const std::size_t total = numbers.size() + count;
  std::vector<Stored> piece;
  std::uint64_t bytes = 0;
  for (bool more = true; more && numbers.size() < total;) {
    piece.resize(std::min(piece_numbers, total - numbers.size()));
    const std::size_t got = input.read(piece.data(), piece.size() * sizeof(Stored));
    bytes += got;
    more = got == piece.size() * sizeof(Stored);
    piece.resize(got / sizeof(Stored));
    if (big_endian) swap_bytes(piece);
    const std::size_t filled = numbers.size() + piece.size();
    if (filled > numbers.capacity()) numbers.reserve(std::min(total, 4 * filled));
    numbers.resize(filled);
    std::transform(piece.begin(), piece.end(), numbers.data() + filled - piece.size(), convert);
  }
  return bytes;
}

template <class Number, class Convert>
std::uint64_t append_integers(Input& input, Encoding encoding, std::size_t count,
                              std::vector<Number>& numbers, Convert convert) {
  const auto as = [&](auto with_sign) {
    using Signed = decltype(with_sign);
    return encoding.kind == Encoding::Kind::signed_integer
               ? append_as<Signed>(input, encoding.big_endian, count, numbers, convert)
               : append_as<std::make_unsigned_t<Signed>>(input, encoding.big_endian, count, numbers,
                                                         convert);
  };
  if (encoding.bytes == 1) return as(std::int8_t{});
  if (encoding.bytes == 2) return as(std::int16_t{});
  return encoding.bytes == 4 ? as(std::int32_t{}) : as(std::int64_t{});
}

// An unsigned number too large to convert is too large for any use, so it need not be exact.
constexpr auto to_int64 = [](auto stored) -> std::int64_t {
  constexpr std::uint64_t most = std::numeric_limits<std::int64_t>::max();
  if constexpr (std::is_same_v<decltype(stored), std::uint64_t>) stored = std::min(stored, most);
  return static_cast<std::int64_t>(stored);
};

[[noreturn]] void fail_index(const Input& input, const std::string& what, std::int64_t index,
                             std::int64_t bound) {
  fail_file(input.name(), "the file is damaged: one of its " + what + " is " +
                              std::to_string(index) + ", outside 0 to " +
                              std::to_string(bound - 1));
}

}  // namespace

std::vector<std::int64_t> read_integers(Input& input, Encoding encoding, std::int64_t count,
                                        const std::string& what) {
  std::vector<std::int64_t> integers;
  append_integers(input, encoding, count, integers, to_int64);
  if (integers.size() != static_cast<std::size_t>(count)) fail_cut_short(input, what);
  return integers;
}

std::vector<std::int32_t> read_indices(Input& input, Encoding encoding, std::int64_t count,
                                       std::int64_t bound, const std::string& what) {
  const auto checked = [&](auto stored) {
    const std::int64_t index = to_int64(stored);
    if (index < 0 || index >= bound) fail_index(input, what, index, bound);
    return static_cast<std::int32_t>(index);
  };
  std::vector<std::int32_t> indices;
  append_integers(input, encoding, count, indices, checked);
  if (indices.size() != static_cast<std::size_t>(count)) fail_cut_short(input, what);
  return indices;
}

std::uint64_t append_doubles(Input& input, Encoding encoding, std::size_t count,
                             std::vector<double>& doubles) {
  const auto to_double = [](auto stored) { return static_cast<double>(stored); };
  if (encoding.kind != Encoding::Kind::floating) {
    return append_integers(input, encoding, count, doubles, to_double);
  }
  return encoding.bytes == sizeof(float)
             ? append_as<float>(input, encoding.big_endian, count, doubles, to_double)
             : append_as<double>(input, encoding.big_endian, count, doubles, to_double);
}

void fail_cut_short(const Input& input, const std::string& what) {
  fail_file(input.name(), "the file is cut short or damaged: it ends within its " + what);
}

}  // namespace rowfold::detail
