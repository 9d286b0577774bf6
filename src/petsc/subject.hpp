// One sequential matrix as it stands at a product, and how long it is known to stay so.
#pragma once

#include "checksums.hpp"
#include "rows.hpp"

#include <rowfold/detail/core/lifetime.hpp>

#include <petscmat.h>

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace rowfold::petsc {

class Subject {
 public:
  /// Before each product, for a matrix within reach. False if the rows have moved, or PETSc knows
  /// their pattern to be new.
  bool follow(Mat A, Place place);

  /// Kokkos must run. Throws OutOfMemory.
  const Rows& rows();
  bool on_gpu() const { return place_ == Place::gpu; }
  std::int64_t entries() const { return static_cast<std::int64_t>(given_.values.size()); }
  /// Rows plus entries.
  double items() const { return static_cast<double>(given_.numRows() + entries()); }
  int block_size() const;
  /// Of the blocks that the rows are of. It is one unless the matrix is BAIJ.
  int side() const { return side_; }
  std::int64_t filled_rows();

  /// PETSc keeps a list of the filled rows of such a matrix, and so is faster. The block that
  /// couples a rank to the others is the usual case.
  bool is_mostly_empty() { return 5 * filled_rows() <= 2 * given_.numRows(); }

  /// Numbers the run of products in which the matrix cannot change. Zero outside a closed solve.
  std::uint64_t stretch() const { return stamp_.first == 0 ? 0 : stamps_; }

  /// Reads the matrix only once in a stretch.
  Digest digest();
  /// Does so for several in one place, with one wait.
  static void take_digests(const std::vector<Subject*>& subjects);

  /// Throws if the matrix has changed since its digest was taken in this stretch.
  void audit();

 private:
  using Offsets = Kokkos::View<PetscInt*, Gpu::memory_space>;

  Mat A_ = nullptr;
  Place place_ = Place::host;
  int side_ = 1;
  Rows given_;
  /// The same, but with `own_offsets_` where a GPU's may be short.
  std::optional<Rows> rows_;
  detail::UntilFinalize<Offsets> own_offsets_;
  PetscObjectState pattern_state_ = -1;
  std::optional<std::int64_t> filled_rows_;
  std::pair<std::uint64_t, PetscObjectState> stamp_;  ///< The closed solve, and PETSc's count.
  std::uint64_t stamps_ = 0;
  std::optional<Digest> digest_;
};

}  // namespace rowfold::petsc
