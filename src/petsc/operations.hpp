// The operations of a matrix that the plug-in replaces.
#pragma once

#include <petscmat.h>

namespace rowfold::petsc {

/// Offers "rowfold" to MatSeqAIJSetType. A matrix stays a "seqaij" by name, so PETSc finds all the
/// conversions, products and factorizations that it found before.
void register_matrices();

/// Serves a matrix that could not be served when it was made: one that has become a GPU's by
/// conversion, as a parallel one's blocks do, or a BAIJ one, whose block size was not known.
void adopt_late(Mat A);

/// Whether all that a solve asks of A is done by PETSc's code or by the plug-in's.
bool has_known_operations(Mat A);

}  // namespace rowfold::petsc
