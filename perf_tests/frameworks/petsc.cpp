// rowfold_time_petsc SYSTEM SOLVES [PETSC OPTION...]: a PETSc program that knows of no plug-in.
#include "petsc/errors.hpp"
#include "timed_run.hpp"

#include <petsc/private/petscimpl.h>
#include <petscksp.h>
#ifdef PETSC_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace rowfold::frameworks {
namespace {

using petsc::check;

Mat distribute(const System& system) {
  const Share share(system);
  const std::vector<PetscInt> columns(system.A.entries.begin(), system.A.entries.end());
  std::vector<PetscInt> offsets(system.A.row_map.begin() + share.first,
                                system.A.row_map.begin() + share.first + share.count + 1);
  const PetscInt skipped = offsets[0];
  for (PetscInt& offset : offsets) offset -= skipped;

  Mat A = nullptr;
  check(MatCreate(PETSC_COMM_WORLD, &A));
  check(MatSetSizes(A, share.count, share.count, PETSC_DETERMINE, PETSC_DETERMINE));
  check(MatSetBlockSize(A, system.unknowns_per_node));
  check(MatSetFromOptions(A));
  for (const auto assemble : {MatSeqAIJSetPreallocationCSR, MatMPIAIJSetPreallocationCSR}) {
    check(assemble(A, offsets.data(), &columns[skipped], &system.A.values[skipped]));
  }
  check(MatSetOption(A, MAT_SPD, PETSC_TRUE));
  return A;
}

/// Of A's type, and so perhaps on a GPU.
Vec vector_of(Mat A) {
  Vec vector = nullptr;
  check(MatCreateVecs(A, &vector, nullptr));
  return vector;
}

void fill(Vec vector, const double* own) {
  PetscScalar* elements = nullptr;
  PetscInt count = 0;
  check(VecGetLocalSize(vector, &count));
  check(VecGetArrayWrite(vector, &elements));
  std::copy_n(own, count, elements);
  check(VecRestoreArrayWrite(vector, &elements));
  PetscReal norm = 0;
  check(VecNorm(vector, NORM_1, &norm));  // This takes the elements to a GPU.
}

/// On the GPU, if the matrix is.
double bytes_in_use([[maybe_unused]] Mat A) {
#ifdef PETSC_HAVE_CUDA
  PetscBool on_host = PETSC_FALSE;
  check(PetscObjectTypeCompareAny(reinterpret_cast<PetscObject>(A), &on_host, MATSEQAIJ, MATMPIAIJ,
                                  ""));
  std::size_t unused = 0, all = 0;
  if (!on_host && cudaMemGetInfo(&unused, &all) == cudaSuccess)
    return static_cast<double>(all - unused) / PetscGlobalSize;
#endif
  PetscLogDouble resident = 0;
  check(PetscMemoryGetCurrentUsage(&resident));
  return resident;
}

void attach_rigid_motions(const System& system, Mat A) {
  std::vector<Vec> motions;
  for (const auto& motion : system.rigid_motions) {
    fill(motions.emplace_back(vector_of(A)), &motion[Share(system).first]);
  }
  MatNullSpace space = nullptr;
  check(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_FALSE, static_cast<PetscInt>(motions.size()),
                           motions.data(), &space));
  check(MatSetNearNullSpace(A, space));
  check(MatNullSpaceDestroy(&space));
  for (Vec& motion : motions) check(VecDestroy(&motion));
}

void run(const System& system, int solves) {
  Mat A = distribute(system);
  if (!system.rigid_motions.empty()) attach_rigid_motions(system, A);
  KSP solver = nullptr;
  check(KSPCreate(PETSC_COMM_WORLD, &solver));
  check(KSPSetOperators(solver, A, A));
  check(KSPSetNormType(solver, KSP_NORM_UNPRECONDITIONED));
  check(KSPSetTolerances(solver, tolerance, PETSC_DEFAULT, PETSC_DEFAULT, PETSC_DEFAULT));
  check(KSPSetFromOptions(solver));
  time_part("preconditioner", [&] { check(KSPSetUp(solver)); });
  Vec b = vector_of(A), x = vector_of(A);
  time_solves(system, solves, [&](const double* given, double* found) {
    fill(b, given);
    time_part("solve", [&] { check(KSPSolve(solver, b, x)); });  // It ends by waiting for a norm.
    const PetscScalar* elements = nullptr;
    check(VecGetArrayRead(x, &elements));
    std::copy_n(elements, Share(system).count, found);
    check(VecRestoreArrayRead(x, &elements));
    PetscInt iterations = 0;
    check(KSPGetIterationNumber(solver, &iterations));
    return static_cast<int>(iterations);
  });
  print_total("memory", bytes_in_use(A));
  for (Vec* vector : {&b, &x}) check(VecDestroy(vector));
  check(KSPDestroy(&solver));
  check(MatDestroy(&A));
}

}  // namespace
}  // namespace rowfold::frameworks

int main(int argc, char** argv) {
  using namespace rowfold;
  PetscCall(PetscInitialize(&argc, &argv, nullptr, nullptr));
  PetscCheck(argc >= 3, PETSC_COMM_WORLD, PETSC_ERR_USER, "give a system and a number of solves");
  PetscCall(petsc::guarded(
      [&] { frameworks::run(frameworks::make_system(argv[1]), std::stoi(argv[2])); }));
  return PetscFinalize();
}
