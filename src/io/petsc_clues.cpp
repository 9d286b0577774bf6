#include "petsc_clues.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <set>

namespace rowfold::detail {
namespace {

constexpr std::size_t most_judged = std::size_t{1} << 14;

/// At most four digits, as one float in thousands has by chance.
bool is_short_decimal(float value) {
  std::array<char, sizeof "1.234e+00" - 1> text{};
  return std::to_chars(text.data(), text.data() + text.size(), std::abs(value),
                       std::chars_format::scientific)
             .ec == std::errc();
}

}  // namespace

// A double's upper half is a sound float in any case. Its lower half is the end of its fraction,
// which as a float is seldom short, and only one time in ten of about the upper half's size.
bool seem_single(const std::vector<double>& values) {
  std::set<std::uint64_t> seen;  // multiples and shifts of one value repeat its luck
  int distinct = 0, unround = 0, short_halves = 0, alike_halves = 0;
  for (std::size_t i = 0; i < std::min(values.size(), most_judged) && distinct < 64; ++i) {
    std::uint64_t bits = 0;
    std::array<float, 2> halves{};
    std::memcpy(&bits, &values[i], sizeof bits);
    std::memcpy(halves.data(), &bits, sizeof bits);
    const auto [lower, upper] = halves;
    const bool alike =
        lower == 0 || upper == 0 || std::abs(std::log2(std::abs(lower / upper))) < 12;
    if (!seen.insert(bits & (alike && lower != 0 ? 0xFFFF0000 : 0xFFFFF'00000000)).second) continue;
    ++distinct;
    const bool is_count = std::abs(values[i]) < 0x1p32 && values[i] == std::floor(values[i]);
    if (is_count || (bits & 0xF'FFFFFFFF) == 0) continue;
    ++unround;
    short_halves += is_short_decimal(lower) && is_short_decimal(upper);
    alike_halves += alike;
  }
  return 2 * short_halves > unround || (alike_halves >= 8 && 4 * alike_halves > 3 * distinct);
}

// A wider exponent makes the upper half a double near 2: 1 reads as 1.9375, and 4 as 2.125. The
// lower half is the end of the fraction, and so is zero or a double of any size at all.
bool seem_quadruple(const std::vector<double>& values) {
  int lower_halves = 0, wild = 0;
  bool all_round = true, eighths = false;
  for (std::size_t i = 0; i + 1 < std::min(values.size(), most_judged); i += 2) {
    const double upper = std::abs(values[i]), lower = std::abs(values[i + 1]);
    if (upper == 0) continue;
    lower_halves += lower != 0;
    wild += lower != 0 && !(lower > 1e-40 && lower < 1e20) && upper > 0x1p-12 && upper < 0x1p9;
    all_round = all_round && upper >= 1 && upper < 8 && std::fmod(upper, 0x1p-16) == 0;
    eighths = eighths || std::fmod(upper, 0.25) != 0;
  }
  return lower_halves > 0 ? 2 * wild > lower_halves : all_round && eighths;
}

double orderliness(const FileMatrix& matrix, std::size_t width) {
  const double* const values = matrix.values.data();
  const std::int32_t* const columns = matrix.entries.data();
  const std::int64_t known =
      std::min({matrix.entries.size(), matrix.values.size() / width, most_judged});
  const auto size = [&](std::int64_t at) {
    return width == 1 ? std::abs(values[at]) : std::hypot(values[2 * at], values[2 * at + 1]);
  };
  const auto find = [&](std::int64_t row, std::int64_t col) {
    if (row >= matrix.rows) return known;
    const std::int32_t* const end = columns + matrix.row_map[row + 1];
    const std::int32_t* const found = std::lower_bound(columns + matrix.row_map[row], end, col);
    return found != end && *found == col ? found - columns : known;
  };
  const double broken = -HUGE_VAL;
  double dominant = 0, symmetric = 0, real = 0;
  for (std::int64_t row = 0; row < matrix.rows && matrix.row_map[row + 1] <= known; ++row) {
    const std::int64_t first = matrix.row_map[row], last = matrix.row_map[row + 1];
    const std::int64_t diagonal = find(row, row);
    if (diagonal < known) dominant += std::log2(last - first);
    for (std::int64_t at = first; at < last; ++at) {
      if (width == 2 && size(at) > 0) real += values[2 * at + 1] == 0 ? 2 : broken;
      if (diagonal < known && at != diagonal && size(at) >= size(diagonal)) dominant = broken;
      const std::int64_t mirror = find(columns[at], row);
      if (mirror < at && size(at) > 0) symmetric += size(at) == size(mirror) ? 3 : broken;
    }
  }
  return std::max(dominant, 0.0) + std::max(symmetric, 0.0) + std::max(real, 0.0);
}

}  // namespace rowfold::detail
