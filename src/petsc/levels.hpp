// The levels of a PCMG, as far as rowfold's cycle can do what PETSc's would.
#pragma once

#include "rows.hpp"

#include <petscksp.h>

#include <string>
#include <vector>

namespace rowfold::petsc {

/// A rank's rows of an AIJ matrix.
struct Blocks {
  explicit Blocks(Mat A);

  Mat whole;
  Mat own;                 ///< In the rank's own columns.
  Mat coupling = nullptr;  ///< In the others, which it numbers anew. Null if A is sequential.
  const PetscInt* ghosts = nullptr;  ///< The global number of each of those.
  PetscInt ghost_count = 0;
};

/// The coarsest has only an A, and its solver is `before`.
struct Level {
  Mat A, P, R;  ///< R may be P.
  bool transposes_R;
  KSP before, after;
  Vec b, x;
};

/// The finest comes first.
std::vector<Level> levels_of(PC pc);

/// Those that a cycle multiplies by.
std::vector<Mat> matrices_of(const std::vector<Level>& levels);

bool runs_on_a_gpu(const std::vector<Level>& levels);

/// Whether it is monitored or viewed.
bool is_watched(KSP solver);

/// Why the cycle must be left to PETSc, or nothing.
std::string obstacle_to_cycle(PC pc);

}  // namespace rowfold::petsc
