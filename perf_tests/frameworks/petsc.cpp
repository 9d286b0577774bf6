// rowfold_time_petsc SYSTEM SOLVES [PETSC OPTION...]: a PETSc program that knows of no plug-in.
#include "petsc/errors.hpp"
#include "timed_run.hpp"

#include <petscksp.h>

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
  check(MatSetType(A, MATAIJ));
  for (const auto fill : {MatSeqAIJSetPreallocationCSR, MatMPIAIJSetPreallocationCSR}) {
    check(fill(A, offsets.data(), &columns[skipped], &system.A.values[skipped]));
  }
  check(MatSetOption(A, MAT_SPD, PETSC_TRUE));
  return A;
}

Vec wrap(const System& system, const double* own) {
  Vec vector = nullptr;
  check(VecCreateMPIWithArray(PETSC_COMM_WORLD, system.unknowns_per_node, Share(system).count,
                              PETSC_DETERMINE, own, &vector));
  return vector;
}

void attach_rigid_motions(const System& system, Mat A) {
  std::vector<Vec> motions;
  for (const auto& motion : system.rigid_motions) {
    motions.push_back(wrap(system, &motion[Share(system).first]));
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
  time_solves(system, solves, [&](const double* given, double* found) {
    Vec b = wrap(system, given), x = wrap(system, found);
    check(KSPSolve(solver, b, x));
    check(VecDestroy(&b));
    check(VecDestroy(&x));
    PetscInt iterations = 0;
    check(KSPGetIterationNumber(solver, &iterations));
    return static_cast<int>(iterations);
  });
  PetscLogDouble resident = 0;
  check(PetscMemoryGetCurrentUsage(&resident));
  print_total("memory", resident);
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
