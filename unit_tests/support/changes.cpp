#include "changes.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace rowfold::test {
namespace {

using Lengths = std::vector<std::int64_t>;

std::int64_t room_of(const Matrix& A) {
  return static_cast<std::int64_t>(A.entries.size());
}

Lengths lengths_of(const Matrix& A) {
  Lengths lengths(A.row_map.size());
  std::adjacent_difference(A.row_map.begin(), A.row_map.end(), lengths.begin());
  lengths.erase(lengths.begin());
  return lengths;
}

/// Rows of these lengths, as far as they fit, anywhere in A's arrays.
Matrix refilled(Draw& draw, const Matrix& A, Lengths lengths) {
  std::int64_t left = room_of(A);
  for (std::int64_t& length : lengths) left -= length = std::min(length, left);
  return with_room(draw.matrix(lengths, A.cols), room_of(A), draw.below(2) * draw.below(left + 1));
}

}  // namespace

Matrix with_room(const Matrix& A, std::int64_t positions, std::int64_t first) {
  Matrix roomy{A.rows, A.cols, A.row_map, Lengths(positions, 2'000'000'000), Vector(positions, 77)};
  for (std::int64_t& offset : roomy.row_map) offset += first;
  std::copy(A.entries.begin(), A.entries.end(), roomy.entries.begin() + first);
  std::copy(A.values.begin(), A.values.end(), roomy.values.begin() + first);
  return roomy;
}

Matrix changed(Draw& draw, Matrix A, int kind) {
  Lengths lengths = lengths_of(A);
  const std::int64_t row = 1 + draw.below(A.rows - 1), begin = A.row_map[row],
                     end = A.row_map[row + 1];
  switch (kind) {
    case 0:  // One column.
      if (begin < end) A.entries[begin + draw.below(end - begin)] = draw.below(A.cols);
      return A;
    case 1:  // One offset.
      A.row_map[row] = A.row_map[row - 1] + draw.below(end - A.row_map[row - 1] + 1);
      return A;
    case 2:  // The order within one row.
      std::reverse(A.entries.begin() + begin, A.entries.begin() + end);
      std::reverse(A.values.begin() + begin, A.values.begin() + end);
      return A;
    case 3:  // An entry more in one row, which moves all those after it.
      ++lengths[row];
      break;
    case 4:  // A row that is far longer than any share, and some others that are cut.
      std::fill(lengths.begin(), lengths.end(), 1);
      lengths[row] = room_of(A) / 2;
      for (int k = 0; k < 3; ++k) lengths[draw.below(A.rows)] = 1100;
      break;
    case 5:  // Mostly empty rows.
      for (std::int64_t& length : lengths) length = draw.below(20) == 0 ? draw.below(90) : 0;
      break;
    case 6:
      std::fill(lengths.begin(), lengths.end(), 0);
      break;
    case 7:  // Even rows that fill the arrays.
      std::fill(lengths.begin(), lengths.end(), room_of(A) / A.rows + 1);
      break;
    default:
      for (std::int64_t& length : lengths) length = draw.below(room_of(A) / A.rows + 1);
  }
  return refilled(draw, A, lengths);
}

}  // namespace rowfold::test
