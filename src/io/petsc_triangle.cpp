// PETSc saves an sbaij matrix as it holds it: the full blocks on and above the diagonal. Nothing in
// the file tells that from a triangular matrix.
#include "readers.hpp"
#include "triplets.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace rowfold::detail {
namespace {

/// The size of the blocks, if the matrix is such a triangle, and otherwise 0.
std::int64_t triangle_block(const FileMatrix& matrix) {
  if (matrix.rows != matrix.cols) return 0;
  std::int64_t block = 1;
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    const std::int64_t first = matrix.row_map[row];
    if (first < matrix.row_map[row + 1]) block = std::max(block, row - matrix.entries[first] + 1);
  }
  if (matrix.rows % block != 0) return 0;
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    const std::int64_t end = matrix.row_map[row + 1];
    for (std::int64_t at = matrix.row_map[row]; at < end; at += block) {
      const std::int64_t col = matrix.entries[at];
      const bool full = at + block <= end && matrix.entries[at + block - 1] == col + block - 1;
      if (!full || col % block != 0 || col + block <= row) return 0;
    }
  }
  return block;
}

}  // namespace

void complete_triangle(FileMatrix& matrix, const Reading& reading) {
  if (reading.symmetry == "general" || (reading.symmetry.empty() && matrix.from_array)) return;
  const std::int64_t block = triangle_block(matrix);
  if (block == 0 && reading.symmetry.empty()) return;
  if (block == 0) fail_file(reading.argument, "this is not the upper triangle of a square matrix");

  const auto is_above = [=](Position at) { return at.col / block > at.row / block; };
  bool any_above = false;
  for_each_entry(matrix, [&](Position at, auto) { any_above = any_above || is_above(at); });
  if (!any_above) return;
  if (reading.symmetry.empty()) {
    fail_file(
        reading.path,
        "the matrix is ambiguous: it has entries above its diagonal blocks and none below, so "
        "it is triangular, or is the upper triangle that PETSc saves of an sbaij matrix" +
            reading.advice({"general", "symmetric", "hermitian"}));
  }
  const bool conjugate = reading.symmetry == "hermitian";
  Triplets whole(matrix.field, Symmetry::general);
  for_each_entry(matrix, [&](Position at, Triplets::Value value) {
    whole.add(at, value);
    if (is_above(at)) whole.add({at.col, at.row}, {value[0], conjugate ? -value[1] : value[1]});
  });
  matrix = std::move(whole).assemble(matrix.rows, matrix.cols);
}

}  // namespace rowfold::detail
