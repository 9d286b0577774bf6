#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/multigrid/checks.hpp>

#include <climits>
#include <cmath>

namespace rowfold::detail {
namespace {

using std::to_string;

std::int64_t rows_of(const Extents& matrix) {
  return matrix.rows * matrix.block;
}

std::string shape(std::int64_t rows, std::int64_t cols) {
  return to_string(rows) + " x " + to_string(cols);
}

void check_options(const MultigridOptions& options, std::size_t smoothed_levels) {
  if (options.degree < 1) fail_option("a smoother's degree must be at least 1");
  if (!options.bounds.empty() && options.bounds.size() != smoothed_levels) {
    fail_option("options.bounds has " + to_string(options.bounds.size()) + " elements, but " +
                to_string(smoothed_levels) + " levels are smoothed: all but the coarsest");
  }
  for (std::size_t l = 0; l < options.bounds.size(); ++l) {
    const auto [low, high] = options.bounds[l];
    if (0 < low && low <= high && std::isfinite(high)) continue;
    fail_option("level " + to_string(l) + ": the bounds must be finite, with 0 < low <= high");
  }
}

}  // namespace

void fail_on_level(std::size_t level, const std::string& cause) {
  fail_misuse("level " + to_string(level) + ": " + cause);
}

void check_hierarchy(const OfEachMatrix<Extents>& sizes, const MultigridOptions& options,
                     std::uint64_t most_entries) {
  const auto& [A, P, R] = sizes;
  if (A.empty()) fail_misuse("a multigrid cycle needs at least one level");
  const std::size_t last = A.size() - 1;
  const auto check_count = [&](const char* name, std::size_t count) {
    if (count == last) return;
    fail_misuse("levels 0 to " + to_string(last) + " need " + to_string(last) + " matrices " +
                name + " between them, but " + to_string(count) + " were given");
  };
  check_count("P", P.size());
  if (!R.empty()) check_count("R", R.size());
  check_options(options, last);

  const auto check_shape = [&](std::size_t level, const std::string& name, const Extents& matrix,
                               std::int64_t rows, std::int64_t cols, const std::string& why) {
    const std::int64_t has_cols = matrix.cols * matrix.block;
    if (rows_of(matrix) != rows || has_cols != cols) {
      fail_on_level(level, name + " is " + shape(rows_of(matrix), has_cols) + ", but must be " +
                               shape(rows, cols) + why);
    }
    if (rows > 0 && matrix.row_map == 0) fail_on_level(level, name + " has no entries");
    if (rows > INT_MAX || static_cast<std::uint64_t>(matrix.values) > most_entries)
      fail_on_level(level, name + " has more rows or entries than a cycle can number");
  };
  for (std::size_t l = 0; l <= last; ++l)
    check_shape(l, "A", A[l], rows_of(A[l]), rows_of(A[l]), ", which is square");
  for (std::size_t l = 0; l < last; ++l) {
    const std::string why = " to fit level " + to_string(l) + " and level " + to_string(l + 1);
    check_shape(l, "P", P[l], rows_of(A[l]), rows_of(A[l + 1]), why);
    if (!R.empty()) check_shape(l, "R", R[l], rows_of(A[l + 1]), rows_of(A[l]), why);
  }
  if (rows_of(A[last]) > max_coarsest_rows) {
    fail_on_level(last, "the coarsest level has " + to_string(rows_of(A[last])) +
                            " rows, but at most " + to_string(max_coarsest_rows) +
                            " are solved directly; coarsen further");
  }
}

void check_cycle_vectors(std::int64_t rows, const Footprint& b, const Footprint& x) {
  if (b.rows == rows && x.rows == rows && b.columns == x.columns) {
    if (b.data == x.data && b.row_stride == x.row_stride && b.column_stride == x.column_stride)
      return;
    return check_step("apply", {rows, rows, 1, 0, 0, 0, 0, true},
                      {{"b", Role::factor, b}, {"x", Role::output, x}});
  }
  fail_misuse("b is " + shape(b.rows, b.columns) + " and x is " + shape(x.rows, x.columns) +
              ", but they must be alike, with level 0's " + to_string(rows) + " rows");
}

}  // namespace rowfold::detail
