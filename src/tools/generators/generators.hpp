// Made-up matrices for the tools, named by specs such as `power-law:rows=1000000,per-row=32`.
// A spec gives the same matrix on every run, however many threads build it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace rowfold::generators {

/// The positions of a CSR matrix's entries. Generated rows hold sorted, distinct columns.
struct Pattern {
  int rows = 0;
  int cols = 0;
  std::vector<int> row_map{0};
  std::vector<int> entries;
};

struct Matrix {
  Pattern pattern;
  /// Empty if the matrix has no values of its own. A complex one's two parts alternate.
  std::vector<double> values{};
  bool is_complex = false;
};

/// Whether a MATRIX argument names a generator and not a file. A file that exists wins.
bool is_spec(const std::string& argument);

/// Throws std::invalid_argument, naming the cause, for a bad spec or over 2^31 - 1 entries.
Pattern generate(const std::string& spec);

/// The same, with the values of a generator that models an equation.
Matrix generate_with_values(const std::string& spec);
bool has_values(const std::string& spec);

/// Repeats a pattern along the diagonal until it has at least that many entries.
Pattern enlarge(const Pattern& pattern, std::int64_t entries);

/// The same, with each copy's values scaled by a random factor of its own, from 0.5 to 1.
Matrix enlarge(const Matrix& matrix, std::int64_t entries);

/// Values of either sign and of size 0.5 to 1. Each depends only on the seed and its position.
std::vector<double> random_values(std::size_t count, std::uint64_t seed = 1);

/// The generators with their parameters and defaults, for --help.
std::string help();

}  // namespace rowfold::generators
