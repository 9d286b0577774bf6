// A BAIJ matrix entry by entry. PETSc stores its blocks by columns, as no kernel reads them, but a
// plan finds them again in these rows.
#pragma once

#include "rows.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace rowfold::petsc {

class SpelledOut {
 public:
  /// `blocks` has a column for each block, and `side` times `side` values.
  SpelledOut(const Rows& blocks, int side)
      : blocks_(blocks),
        side_(side),
        offsets_(blocks.numRows() * side + 1),
        columns_(blocks.values.size()),
        values_(blocks.values.size()) {
    for_each_entry([&](std::int64_t row, PetscInt to, PetscInt block, int, int j) {
      offsets_[row + 1] = to + 1;
      columns_[to] = blocks_.graph.entries.data()[block] * side_ + j;
    });
    for (std::size_t row = 1; row < offsets_.size(); ++row)  // The empty ones.
      offsets_[row] = std::max(offsets_[row], offsets_[row - 1]);
    take_values();
  }

  void take_values() {
    for_each_entry([&](std::int64_t, PetscInt to, PetscInt block, int i, int j) {
      values_[to] = blocks_.values.data()[(std::int64_t{block} * side_ + j) * side_ + i];
    });
  }

  Rows rows() const {
    return {blocks_.numRows() * side_, blocks_.numCols() * side_,
            Indices(offsets_.data(), offsets_.size()), Indices(columns_.data(), columns_.size()),
            Values(values_.data(), values_.size())};
  }

 private:
  /// Calls `body(row, position, block, i, j)` for element i, j of each block.
  template <class Body>
  void for_each_entry(Body body) const {
    const PetscInt* starts = blocks_.graph.row_map.data();
    PetscInt to = 0;
    for (std::int64_t top = 0; top < blocks_.numRows(); ++top) {
      for (int i = 0; i < side_; ++i) {
        for (PetscInt block = starts[top]; block < starts[top + 1]; ++block) {
          for (int j = 0; j < side_; ++j) body(top * side_ + i, to++, block, i, j);
        }
      }
    }
  }

  Rows blocks_;
  int side_;
  std::vector<PetscInt> offsets_, columns_;
  std::vector<PetscScalar> values_;
};

}  // namespace rowfold::petsc
