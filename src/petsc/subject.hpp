// One SeqAIJ matrix as it stands at a product, and how long it is known to stay so.
#pragma once

#include "rows.hpp"

#include <petscmat.h>

#include <cstdint>
#include <optional>
#include <utility>

namespace rowfold::petsc {

/// Checksums of every byte.
struct Digest {
  std::uint64_t pattern = 0, values = 0;
};

class Subject {
 public:
  /// Empty for a factor, a matrix in the making, or a subclass, which may keep its values
  /// elsewhere.
  static std::optional<Rows> rows_of(Mat A);

  /// Before each product. False if the rows have moved, or PETSc knows their pattern to be new.
  bool follow(Mat A, const Rows& now);

  const Rows& rows() const { return rows_; }
  int block_size() const { return block_size_; }
  std::int64_t filled_rows();

  /// PETSc keeps a list of the filled rows of such a matrix, and so is faster. The block that
  /// couples a rank to the others is the usual case.
  bool is_mostly_empty() { return 5 * filled_rows() <= 2 * rows_.numRows(); }

  /// Numbers the run of products in which the matrix cannot change. Zero outside a closed solve.
  std::uint64_t stretch() const { return stamp_.first == 0 ? 0 : stamps_; }

  /// Reads the matrix only once in a stretch.
  Digest digest();

  /// Throws if the matrix has changed since its digest was taken in this stretch.
  void audit() const;

 private:
  Rows rows_;
  int block_size_ = 1;
  PetscObjectState pattern_state_ = -1;
  std::optional<std::int64_t> filled_rows_;
  std::pair<std::uint64_t, PetscObjectState> stamp_;  ///< The closed solve, and PETSc's count.
  std::uint64_t stamps_ = 0;
  std::optional<Digest> digest_;
};

}  // namespace rowfold::petsc
