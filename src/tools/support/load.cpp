#include "tools/support/load.hpp"

#include "tools/generators/generators.hpp"
#include "tools/support/progress.hpp"

#include <unistd.h>

#include <cstddef>
#include <cstdio>
#include <limits>
#include <stdexcept>
#include <utility>
#include <vector>

namespace rowfold::tools {
namespace {

using detail::Field;
using detail::FileMatrix;

FileMatrix generate(const std::string& spec) {
  const ProgressLine progress("Generating");
  generators::Matrix made = generators::generate_with_values(spec);
  generators::Pattern& pattern = made.pattern;
  FileMatrix matrix{pattern.rows, pattern.cols, Field::real, {}, std::move(pattern.entries), {}};
  matrix.row_map.assign(pattern.row_map.begin(), pattern.row_map.end());
  matrix.values = made.values.empty() ? generators::random_values(matrix.entries.size())
                                      : std::move(made.values);
  return matrix;
}

}  // namespace

FileMatrix load(const std::string& argument, bool cache) {
  if (generators::is_spec(argument)) return generate(argument);
  std::string warnings;  // they wait until the progress line is gone
  const auto warn = [&](const std::string& text) {
    warnings += "rowfold: warning: " + text + '\n';
  };
  FileMatrix matrix = [&] {
    ProgressLine progress("Reading", argument, STDIN_FILENO);
    return cache ? detail::read_file_cached(argument, warn, progress.callback())
                 : detail::read_file(argument, progress.callback());
  }();
  std::fputs(warnings.c_str(), stderr);
  return matrix;
}

void require_int_offsets(const FileMatrix& matrix) {
  constexpr int most = std::numeric_limits<int>::max();
  if (matrix.nnz() > most) {
    throw std::runtime_error("the matrix has " + std::to_string(matrix.nnz()) +
                             " entries, and this command takes at most " + std::to_string(most));
  }
}

void widen(FileMatrix& matrix, Field field) {
  if (matrix.field == Field::pattern) matrix.values.assign(matrix.entries.size(), 1);
  if (field == Field::complex && matrix.field != Field::complex) {
    std::vector<double> pairs(2 * matrix.values.size());
    for (std::size_t i = 0; i < matrix.values.size(); ++i) pairs[2 * i] = matrix.values[i];
    matrix.values = std::move(pairs);
  }
  matrix.field = field;
}

}  // namespace rowfold::tools
