// The operations of an AIJ matrix that the plug-in replaces.
#pragma once

#include <petscmat.h>

namespace rowfold::petsc {

/// Offers "rowfold" to MatSeqAIJSetType. A matrix stays a "seqaij" by name, so PETSc finds all the
/// conversions, products and factorizations that it found before.
void register_matrices();

/// A matrix that becomes a GPU's by conversion passes none of the plug-in's hooks.
void adopt_if_converted(Mat A);

/// Whether all that a solve asks of A is done by PETSc's code or by the plug-in's.
bool has_known_operations(Mat A);

}  // namespace rowfold::petsc
