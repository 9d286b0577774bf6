#include "triplets.hpp"

#include "pages.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace rowfold::detail {

void Triplets::add_block() {
  Block& block = blocks_.emplace_back();
  block.positions.reserve(block_entries);
  block.values.reserve(block_entries * doubles_per_entry(field_));
}

std::optional<Position> Triplets::find_mirrored_pair() const {
  std::vector<std::pair<std::int32_t, std::int32_t>> above;
  for (const Block& block : blocks_) {
    for (const Position p : block.positions) {
      if (p.row < p.col) above.emplace_back(p.row, p.col);
    }
  }
  std::sort(above.begin(), above.end());
  for (const Block& block : blocks_) {
    for (const Position p : block.positions) {
      if (std::binary_search(above.begin(), above.end(), std::pair(p.col, p.row))) return p;
    }
  }
  return std::nullopt;
}

// A counting sort by row. It is stable, so a file in row or column order needs no other sort.
FileMatrix Triplets::assemble(std::int64_t rows, std::int64_t cols) && {
  FileMatrix matrix{rows, cols, field_, {}, {}, {}};

  // Counts go two places up. After the scan, slot row + 1 is the row's cursor, and placing its
  // entries moves that to the row's end: no separate array of cursors is needed.
  std::vector<std::int64_t>& slots = matrix.row_map;
  resize_huge(slots, rows + 2);
  for (const Block& block : blocks_) {
    for (const Position p : block.positions) {
      ++slots[p.row + std::size_t{2}];
      if (is_mirrored(p)) ++slots[p.col + std::size_t{2}];
    }
  }
  std::partial_sum(slots.begin(), slots.end(), slots.begin());

  const std::size_t width = doubles_per_entry(field_);
  resize_huge(matrix.entries, slots.back());
  resize_huge(matrix.values, slots.back() * width);
  const auto place = [&](Position p, const double* value, std::array<bool, 2> negate) {
    const std::int64_t at = slots[p.row + std::size_t{1}]++;
    matrix.entries[at] = p.col;
    for (std::size_t i = 0; i < width; ++i) {
      matrix.values[at * width + i] = negate[i] ? -value[i] : value[i];
    }
  };
  const bool skew = symmetry_ == Symmetry::skew;
  const std::array<bool, 2> negate_mirror{skew, skew || symmetry_ == Symmetry::hermitian};
  for (Block& block : blocks_) {
    const double* value = block.values.data();
    for (const Position p : block.positions) {
      place(p, value, {false, false});
      if (is_mirrored(p)) place({p.col, p.row}, value, negate_mirror);
      value += width;
    }
    block = {};
  }
  slots.pop_back();
  sort_rows(matrix);
  return matrix;
}

}  // namespace rowfold::detail
