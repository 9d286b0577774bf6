// A plain PETSc program, which solves Poisson's equation for several right-hand sides. It neither
// names nor links rowfold. Run it with and without the last two options:
//
//   ./petsc -ksp_type cg -pc_type gamg -dll_append <prefix>/lib/librowfoldpetsc.so -rowfold
#include <petscksp.h>

PetscErrorCode assemble_laplacian(PetscInt side, Mat* A) {
  PetscFunctionBeginUser;
  const PetscInt rows = side * side * side;
  PetscCall(MatCreate(PETSC_COMM_WORLD, A));
  PetscCall(MatSetSizes(*A, PETSC_DECIDE, PETSC_DECIDE, rows, rows));
  PetscCall(MatSetFromOptions(*A));
  PetscCall(MatSeqAIJSetPreallocation(*A, 7, nullptr));
  PetscCall(MatMPIAIJSetPreallocation(*A, 7, nullptr, 6, nullptr));
  PetscInt first = 0, end = 0;
  PetscCall(MatGetOwnershipRange(*A, &first, &end));
  for (PetscInt row = first; row < end; ++row) {
    PetscCall(MatSetValue(*A, row, row, 6, INSERT_VALUES));
    for (PetscInt step = 1; step < rows; step *= side) {
      const PetscInt place = row / step % side;
      if (place > 0) PetscCall(MatSetValue(*A, row, row - step, -1, INSERT_VALUES));
      if (place < side - 1) PetscCall(MatSetValue(*A, row, row + step, -1, INSERT_VALUES));
    }
  }
  PetscCall(MatAssemblyBegin(*A, MAT_FINAL_ASSEMBLY));
  PetscCall(MatAssemblyEnd(*A, MAT_FINAL_ASSEMBLY));
  PetscFunctionReturn({});
}

int main(int argc, char** argv) {
  PetscCall(PetscInitialize(&argc, &argv, nullptr, nullptr));
  PetscInt side = 48, solves = 20;
  PetscCall(PetscOptionsGetInt(nullptr, nullptr, "-side", &side, nullptr));
  PetscCall(PetscOptionsGetInt(nullptr, nullptr, "-solves", &solves, nullptr));

  Mat A = nullptr;
  Vec x = nullptr, b = nullptr;
  KSP solver = nullptr;
  PetscCall(assemble_laplacian(side, &A));
  PetscCall(MatCreateVecs(A, &x, &b));
  PetscCall(KSPCreate(PETSC_COMM_WORLD, &solver));
  PetscCall(KSPSetOperators(solver, A, A));
  PetscCall(KSPSetErrorIfNotConverged(solver, PETSC_TRUE));
  PetscCall(KSPSetFromOptions(solver));

  for (PetscInt solve = 0; solve < solves; ++solve) {
    PetscCall(VecSetRandom(b, nullptr));
    const double start = MPI_Wtime();
    PetscCall(KSPSolve(solver, b, x));
    PetscInt iterations = 0;
    PetscCall(KSPGetIterationNumber(solver, &iterations));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%" PetscInt_FMT " iterations in %.3f s\n", iterations,
                          MPI_Wtime() - start));
  }

  PetscCall(KSPDestroy(&solver));
  PetscCall(VecDestroy(&x));
  PetscCall(VecDestroy(&b));
  PetscCall(MatDestroy(&A));
  return PetscFinalize();
}
