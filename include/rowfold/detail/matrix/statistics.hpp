// What a survey learns of a pattern. Plain data, which the selector reads.
#pragma once

#include <cstdint>

namespace rowfold::detail {

struct Statistics {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t nnz = 0;
  /// The position of the first entry: row_map(0).
  std::int64_t first = 0;
  /// Positions of A's arrays that no row has now, but that a changing pattern may come to use.
  std::int64_t unused = 0;
  std::int64_t longest = 0;
  std::int64_t empty_rows = 0;
  /// The standard deviation of the row lengths.
  double spread = 0;
  /// The longest row of each slice of one warp's rows, summed over the slices.
  std::int64_t slice_steps = 0;

  // The rest is estimated from samples.

  /// The share of entries whose 16 columns of x another of the last 256 entries has read.
  double locality = 1;
  /// How many pages are touched by 256 consecutive entries.
  double pages = 0;
  /// The share of rows that repeat the row above, one column to the right.
  double shifted_rows = 0;
  /// The share of rows that repeat the row above exactly.
  double repeated_rows = 0;
  /// The share of entries whose column follows that of the entry before.
  double adjacent = 0;

  double mean() const {
    return rows > 0 ? static_cast<double>(nnz) / static_cast<double>(rows) : 0;
  }
};

/// All that is known of A without reading it: one row may hold every entry.
template <class Matrix>
Statistics size_of(const Matrix& A) {
  Statistics size;
  size.rows = A.rows;
  size.cols = A.cols;
  size.nnz = size.longest = A.nnz();
  return size;
}

}  // namespace rowfold::detail
