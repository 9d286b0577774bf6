// Knows when PETSc is in a closed solve: one in which none of the program's own code can run.
//
// A program can change a matrix in ways that PETSc does not count, but not during such a solve.
#pragma once

#include <petscksp.h>

#include <cstdint>

namespace rowfold::petsc {

/// Has PETSc's Krylov methods say when they start and end.
void watch_solves();

using OnSolver = PetscErrorCode (*)(KSP);

/// PETSc's own method, of a closed solver that has been set up.
OnSolver stock_solve_of(KSP solver);

/// Whether it holds for every solver that is now running.
bool all_running(bool (*holds)(KSP));

/// A number that only the outermost closed solve now running has, or zero if there is none.
std::uint64_t closed_solve();

}  // namespace rowfold::petsc
