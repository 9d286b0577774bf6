// Brings a CSR matrix into the form that FileMatrix promises.
#include "triplets.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace rowfold::detail {
namespace {

// Sorts rows in place, keeping equal columns in order. Says whether any position is repeated.
bool sort_columns(FileMatrix& matrix) {
  const std::size_t width = doubles_per_entry(matrix.field);
  std::vector<std::pair<std::int32_t, std::size_t>> order;  // a column, and where it stood
  std::vector<double> unsorted;
  bool repeats = false;
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    std::int32_t* const first = matrix.entries.data() + matrix.row_map[row];
    std::int32_t* const last = matrix.entries.data() + matrix.row_map[row + 1];
    if (std::adjacent_find(first, last, std::greater_equal<>()) == last) continue;

    order.resize(last - first);
    for (std::size_t i = 0; i < order.size(); ++i) order[i] = {first[i], i};
    std::sort(order.begin(), order.end());
    double* const values = matrix.values.data() + matrix.row_map[row] * width;
    unsorted.assign(values, values + order.size() * width);
    for (std::size_t i = 0; i < order.size(); ++i) {
      first[i] = order[i].first;
      std::copy_n(unsorted.data() + order[i].second * width, width, values + i * width);
    }
    repeats = repeats || std::adjacent_find(first, last) != last;
  }
  return repeats;
}

void sum_repeats(FileMatrix& matrix) {
  if (matrix.field == Field::pattern) {
    matrix.field = Field::integer;
    matrix.values.assign(matrix.entries.size(), 1);
  }
  const std::size_t width = doubles_per_entry(matrix.field);
  std::int64_t from = 0;
  std::int64_t kept = 0;
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    for (; from < matrix.row_map[row + 1]; ++from) {
      const std::int32_t col = matrix.entries[from];
      const bool repeat = kept > matrix.row_map[row] && matrix.entries[kept - 1] == col;
      if (!repeat) matrix.entries[kept++] = col;
      for (std::size_t part = 0; part < width; ++part) {
        const double value = matrix.values[from * width + part];
        double& sum = matrix.values[(kept - 1) * width + part];
        sum = repeat ? sum + value : value;
      }
    }
    matrix.row_map[row + 1] = kept;
  }
  matrix.entries.resize(kept);
  matrix.values.resize(kept * width);
}

}  // namespace

void sort_rows(FileMatrix& matrix) {
  if (sort_columns(matrix)) sum_repeats(matrix);
}

}  // namespace rowfold::detail
