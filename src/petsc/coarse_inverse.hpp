// Learns the matrix by which PETSc's solver for the coarsest level multiplies.
//
// That solver works on the host, so a GPU would wait for it twice in each cycle.
#pragma once

#include "levels.hpp"

#include <cstdint>
#include <vector>

namespace rowfold::petsc {

class CoarseInverse {
 public:
  /// Collective, before each solve. True if `elements` is new. `cycles` counts all so far.
  bool renew(const Level& coarsest, std::int64_t cycles, PetscInt most_rows);

  /// The same on all ranks.
  bool is_known() const { return is_known_; }
  /// Row by row, on the one rank that has the level.
  const std::vector<PetscScalar>& elements() const { return elements_; }

 private:
  using Numbers = std::vector<PetscScalar>;

  void learn(const Level& coarsest);

  /// A right-hand side, and what the solver made of it. Any change in the solver shows there.
  Numbers probe_, response_;
  std::int64_t changed_at_ = 0;
  bool is_tried_ = false, is_known_ = false;
  Numbers elements_;
};

}  // namespace rowfold::petsc
