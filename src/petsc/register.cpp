// What PETSc calls when it loads librowfoldpetsc.so. docs/petsc.md is the manual.
#include "cycles.hpp"
#include "errors.hpp"
#include "operations.hpp"
#include "solves.hpp"

extern "C" PetscErrorCode PetscDLLibraryRegister_rowfoldpetsc() {
  return rowfold::petsc::guarded([] {
    rowfold::petsc::register_matrices();
    rowfold::petsc::watch_solves();
    rowfold::petsc::watch_cycles();
  });
}
