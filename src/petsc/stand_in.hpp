// Learns the steps of one of PETSc's smoothers by watching it work on a tiny diagonal matrix.
//
// PETSc has no call that tells a smoother's bounds, and the layout of its private data changes
// between versions. This needs neither, and notices any smoother that does something else.
#pragma once

#include "objects.hpp"

#include <rowfold/detail/multigrid/smoother.hpp>

#include <petscksp.h>

#include <array>
#include <optional>

namespace rowfold::petsc {

class StandIn {
 public:
  StandIn();

  /// Empty unless the smoother, which has been set up, is a run of such steps.
  std::optional<detail::Steps> steps_of(KSP smoother);

 private:
  /// A number for each of the matrix's eigenvalues.
  using Samples = std::array<PetscScalar, 8>;

  /// x after that many steps from zero, where b is all ones.
  Samples run(KSP smoother, PetscInt steps);
  void spread_eigenvalues(double largest);

  Samples eigenvalues_{};
  Owned<Vec, VecDestroy> diagonal_;
  Owned<KSP, KSPDestroy> solver_;
};

}  // namespace rowfold::petsc
