// The plug-in's multigrid cycle, against PETSc's own over the same levels.
#include "support.hpp"

#include <gtest/gtest.h>
#include <malloc.h>
#include <petsc/private/petscimpl.h>
#include <petscsf.h>
#include <petscsnes.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace rowfold::test {
namespace {

using Settings = std::vector<std::pair<const char*, const char*>>;

std::deque<Option> with(const Settings& settings) {
  std::deque<Option> options;
  for (const auto& [name, value] : settings) options.emplace_back(name, value);
  return options;
}

PC preconditioner(KSP solver) {
  PC pc = nullptr;
  OK(KSPGetPC(solver, &pc));
  return pc;
}

/// Zero is the finest.
KSP smoother(KSP solver, PetscInt depth) {
  PetscInt levels = 0;
  OK(PCMGGetLevels(preconditioner(solver), &levels));
  KSP found = nullptr;
  OK(PCMGGetSmoother(preconditioner(solver), levels - 1 - depth, &found));
  return found;
}

Solver gamg(Mat A, const Settings& settings = {}) {
  const auto usual = with({{"-ksp_type", "preonly"},
                           {"-pc_type", "gamg"},
                           {"-pc_gamg_coarse_eq_limit", "12"},
                           {"-mg_levels_pc_type", "jacobi"}});
  Solver solver;
  OK(KSPCreate(PETSC_COMM_WORLD, &solver.object));
  OK(KSPSetOperators(solver, A, A));
  const auto own = with(settings);
  OK(KSPSetFromOptions(solver));
  OK(KSPSetUp(solver));
  return solver;
}

/// The largest difference from PETSc's cycle, for the largest element. Only a solve lets the
/// plug-in run its own, and a bare PCApply does not.
double error_of(KSP solver, double size_of_b = 1) {
  Mat A = nullptr;
  OK(KSPGetOperators(solver, &A, nullptr));
  const Vector b = make_vector(A, false, 5), x = make_vector(A, true, 3);
  OK(VecScale(b, size_of_b));
  const auto by_petsc = [&] {
    OK(PCApply(preconditioner(solver), b, x));
    return whole(x);
  };
  if (!has_plain_type(A)) {  // After a change, aijkokkos gets a first cycle of PETSc's.
    OK(KSPSolve(solver, b, x));
  }
  OK(KSPSolve(solver, b, x));
  const Numbers ours = whole(x), theirs = by_petsc();
  OK(KSPSolve(solver, b, x));  // So that a view tells of a solve.
  double error = 0, largest = 0;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    error = std::isfinite(ours[i]) ? std::max(error, std::abs(ours[i] - theirs[i])) : HUGE_VAL;
    largest = std::max(largest, std::abs(theirs[i]));
  }
  return error / largest;
}

double residual_of(KSP solver, Mat A) {
  const Vector b = make_vector(A, false, 5), x = make_vector(A, true, 3),
               r = make_vector(A, false, 3);
  OK(KSPSolve(solver, b, x));
  OK(MatResidual(A, b, x, r));
  PetscReal left = 0, size = 0;
  OK(VecNorm(r, NORM_2, &left));
  OK(VecNorm(b, NORM_2, &size));
  return left / size;
}

class Cycle : public testing::Test {
  std::deque<Option> options_ =
      with({{"-mat_seqaij_type", nullptr}, {"-rowfold", "1"}, {"-mat_rowfold_wait", "0"}});

 protected:
  static constexpr const char* taken = "rowfold: runs the cycle";
  Matrix A = laplacian(32);
};

TEST_F(Cycle, GivesPetscsResultWithEverySmootherThatItTakes) {
  std::vector<Settings> smoothers{
      {},
      {{"-mg_levels_ksp_max_it", "1"}},
      {{"-mg_levels_ksp_max_it", "7"}, {"-mg_levels_pc_jacobi_type", "rowmax"}},
      {{"-mg_levels_ksp_type", "richardson"}, {"-mg_levels_ksp_richardson_scale", "0.6"}},
      {{"-pc_mg_distinct_smoothup", "1"},
       {"-mg_levels_up_pc_type", "jacobi"},
       {"-mg_levels_up_ksp_max_it", "3"}},
      {{"-mg_coarse_ksp_type", "cg"}, {"-mg_coarse_pc_type", "jacobi"}}};
  if (PETSC_VERSION_GE(3, 20, 0))
    smoothers.push_back({{"-mg_levels_ksp_chebyshev_kind", "fourth"}});
  for (const Settings& settings : smoothers) {
    SCOPED_TRACE(settings.empty() ? "the defaults" : settings.back().first);
    const Solver solver = gamg(A, settings);
    EXPECT_LT(error_of(solver), 1e-12);
    EXPECT_TRUE(shows(solver, "runs the cycle in full precision"));
  }
}

TEST_F(Cycle, SaysWhyItLeavesACycleToPetsc) {
  const std::pair<Settings, const char*> cases[] = {
      {{{"-mg_levels_pc_type", "sor"}}, "is not Chebyshev's or Richardson's method with Jacobi"},
      {{{"-pc_mg_cycle_type", "w"}}, "it is not a single V-cycle"},
      {{{"-pc_mg_type", "full"}}, "it is not a single V-cycle"},
      {{{"-mg_levels_ksp_norm_type", "preconditioned"}}, "does not take a fixed number of steps"},
      {{{"-mg_levels_ksp_converged_reason", ":/dev/null"}}, "is monitored or viewed"},
      {{{"-mg_levels_ksp_type", "richardson"},
        {"-mg_levels_ksp_max_it", "1"},
        {"-mg_levels_ksp_richardson_self_scale", "1"}},
       "steps are not of rowfold's kind"},
      {{{"-pc_mg_distinct_smoothup", "1"},
        {"-mg_levels_up_pc_type", "jacobi"},
        {"-mg_levels_up_pc_jacobi_type", "rowsum"}},
       "steps are not of rowfold's kind"}};
  for (const auto& [settings, why] : cases) {
    SCOPED_TRACE(why);
    const Solver solver = gamg(A, settings);
    const auto still_set = with(settings);
    EXPECT_LT(error_of(solver), 1e-12);
    EXPECT_TRUE(shows(solver, why));
  }

  const Solver solver = gamg(A);
  Owned<MatNullSpace, MatNullSpaceDestroy> constants;
  OK(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_TRUE, 0, nullptr, &constants.object));
  OK(MatSetNullSpace(A, constants));
  error_of(solver);
  EXPECT_TRUE(shows(solver, "has a null space"));
}

TEST_F(Cycle, StepsAsideIfOnlyOneRankHasACallback) {
  const Solver solver = gamg(A);
  EXPECT_LT(error_of(solver), 1e-12);
  const auto monitor = [](KSP, PetscInt, PetscReal, void*) { return PetscErrorCode{}; };
  OK(KSPSetType(solver, KSPCG));
  OK(KSPSetNormType(solver, KSP_NORM_UNPRECONDITIONED));
  if (PetscGlobalRank == PetscGlobalSize - 1) {
    OK(KSPMonitorSet(solver, monitor, nullptr, nullptr));
  }
  EXPECT_LT(residual_of(solver, A), 1e-5);
  EXPECT_TRUE(shows(solver, PetscGlobalSize > 1 ? "another rank" : "the program's own code"));
}

TEST_F(Cycle, LeavesOtherKindsOfBlocksToPetsc) {
  const Option plain("-mat_type", nullptr), kind("-mat_seqaij_type", "seqaijperm");
  const Matrix permuted = laplacian(32);
  const Solver solver = gamg(permuted);
  EXPECT_LT(error_of(solver), 1e-12);
  EXPECT_TRUE(shows(solver, "PETSc runs the cycle"));
}

TEST_F(Cycle, RunsWithinNewtonsMethod) {
  const auto options = with({{"-ksp_type", "cg"}, {"-pc_type", "gamg"}, {"-snes_rtol", "1e-10"}});
  const auto function = [](SNES, Vec x, Vec f, void* matrix) {
    return MatMult(static_cast<Mat>(matrix), x, f);
  };
  const auto jacobian = [](SNES, Vec, Mat, Mat, void*) { return PetscErrorCode{}; };
  Owned<SNES, SNESDestroy> newton;
  OK(SNESCreate(PETSC_COMM_WORLD, &newton.object));
  OK(SNESSetFunction(newton, nullptr, function, A.object));
  OK(SNESSetJacobian(newton, A, A, jacobian, nullptr));
  OK(SNESSetFromOptions(newton));
  OK(SNESSolve(newton, make_vector(A, false, 5), make_vector(A, true, 3)));
  SNESConvergedReason reason = SNES_CONVERGED_ITERATING;
  OK(SNESGetConvergedReason(newton, &reason));
  EXPECT_GT(reason, 0);
  KSP solver = nullptr;
  OK(SNESGetKSP(newton, &solver));
  EXPECT_TRUE(shows(solver, taken));
}

TEST_F(Cycle, RoundsOnlyUnderAMethodThatStillReachesItsTolerance) {
  const Option single("-rowfold_single_precision", "1");
  for (const auto& [method, precision] : {std::pair("cg", "in single precision, on"),
                                          {"fgmres", "in single precision, on"},
                                          {"gmres", "in full precision"},
                                          {"bcgs", "in full precision"}}) {
    const Solver solver = gamg(A, {{"-ksp_type", method}, {"-ksp_rtol", "1e-13"}});
    EXPECT_LT(residual_of(solver, A), 1e-10) << method;
    EXPECT_TRUE(shows(solver, precision)) << method;
  }
  const auto inner = with({{"-ksp_ksp_type", "preonly"}, {"-ksp_pc_type", "gamg"}});
  const Solver nested =
      gamg(A, {{"-ksp_type", "gmres"}, {"-ksp_rtol", "1e-13"}, {"-pc_type", "ksp"}});
  EXPECT_LT(residual_of(nested, A), 1e-10);
  EXPECT_TRUE(shows(nested, "in full precision"));
}

/// Writes to this rank's own columns, and tells PETSc nothing.
void tamper_with(Mat A) {
  Mat own = A;
  if (PetscGlobalSize > 1) {
    OK(MatMPIAIJGetSeqAIJ(A, &own, nullptr, nullptr));
  }
  PetscScalar* values = nullptr;
  PetscMemType memory = PETSC_MEMTYPE_HOST;
  OK(MatSeqAIJGetCSRAndMemType(own, nullptr, nullptr, &values, &memory));
  if (PetscGlobalRank > 0) return;
  Owned<PetscSF, PetscSFDestroy> link;  // It reaches a GPU's memory too.
  PetscSFNode first{0, 0};
  const PetscScalar factor = 1.25;
  OK(PetscSFCreate(PETSC_COMM_SELF, &link.object));
  OK(PetscSFSetGraph(link, 1, 1, nullptr, PETSC_COPY_VALUES, &first, PETSC_COPY_VALUES));
  OK(PetscSFBcastWithMemTypeBegin(link, MPIU_SCALAR, PETSC_MEMTYPE_HOST, &factor, memory, values,
                                  MPI_PROD));
  OK(PetscSFBcastEnd(link, MPIU_SCALAR, &factor, values, MPI_PROD));
}

TEST_F(Cycle, FollowsEveryChangeBetweenSolves) {
  const auto interpolation = [](KSP solver) {
    Mat P = nullptr;
    PetscInt levels = 0;
    OK(PCMGGetLevels(preconditioner(solver), &levels));
    OK(PCMGGetInterpolation(preconditioner(solver), levels - 1, &P));
    return P;
  };
  const std::function<void(KSP)> changes[] = {
      [&](KSP) { OK(MatShift(A, 0.5)); },
      [&](KSP) { tamper_with(A); },
      [&](KSP solver) {
        // With the other types, PETSc itself would go on with its old transpose.
        if (has_plain_type(A)) tamper_with(interpolation(solver));
      },
      [](KSP solver) {
        KSP coarse = nullptr;
        OK(PCMGGetCoarseSolve(preconditioner(solver), &coarse));
        OK(PCSetType(preconditioner(coarse), PCJACOBI));
      },
      [](KSP solver) { OK(KSPChebyshevSetEigenvalues(smoother(solver, 1), 3.1, 0.4)); },
      [](KSP solver) { OK(KSPSetTolerances(smoother(solver, 0), 0, 0, 1e30, 1)); },
      [&](KSP solver) {
        Matrix R;
        OK(MatTranspose(interpolation(solver), MAT_INITIAL_MATRIX, &R.object));
        OK(MatScale(R, 0.9));
        PetscInt levels = 0;
        OK(PCMGGetLevels(preconditioner(solver), &levels));
        OK(PCMGSetRestriction(preconditioner(solver), levels - 1, R));
      },
      [&](KSP solver) {
        OK(KSPSetReusePreconditioner(solver, PETSC_TRUE));
        OK(MatShift(A, 0.25));
      },
      [&](KSP solver) {
        OK(KSPSetReusePreconditioner(solver, PETSC_FALSE));
        OK(MatSetOption(A, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
        set_entry(A, 3, 1000, -0.125);
      }};
  for (const bool single : {false, true}) {
    const Option precision("-rowfold_single_precision", single ? "1" : nullptr);
    const Solver solver = gamg(A);
    error_of(solver);
    int number = 0;
    for (const auto& change : changes) {
      change(solver);
      EXPECT_LT(error_of(solver), single ? 1e-5 : 1e-12) << "change " << number;
      EXPECT_TRUE(shows(solver, taken)) << "change " << number++;
    }
  }
}

TEST_F(Cycle, ReachesTheToleranceIfTheCoarsestLevelIsNearlySingular) {
  const Vector ones = make_vector(A, true, 1), sums = make_vector(A, false, 1);
  OK(VecSet(ones, -1));
  OK(MatMult(A, ones, sums));
  OK(VecShift(sums, 1e-11));
  OK(MatDiagonalSet(A, sums, ADD_VALUES));
  const Solver solver = gamg(A, {{"-ksp_type", "cg"}, {"-ksp_rtol", "1e-10"}});
  const Vector b = make_vector(A, false, 1), x = make_vector(A, true, 3);
  OK(MatMult(A, make_vector(A, true, 5), b));
  OK(KSPSolve(solver, b, x));
  OK(MatResidual(A, b, x, sums));
  PetscReal left = 0;
  OK(VecNorm(sums, NORM_INFINITY, &left));
  EXPECT_LT(left, 1e-7);
  EXPECT_TRUE(shows(solver, taken));
}

TEST_F(Cycle, RoundsToSinglePrecisionAtAnyScale) {
  const Option single("-rowfold_single_precision", "1");
  for (const double size : {1.0, 1e60}) {
    OK(MatScale(A, size));
    const Solver solver = gamg(A);
    for (const double size_of_b : {1e-100, 1e100}) {
      const double error = error_of(solver, size_of_b);
      EXPECT_GT(error, 1e-10);
      EXPECT_LT(error, 1e-5);
    }
    EXPECT_TRUE(shows(solver, "in single precision"));
  }
}

TEST_F(Cycle, TakesTheStockIterationsThroughoutARace) {
  const Option race("-mat_rowfold_wait", nullptr);
  const Matrix large = laplacian(96);
  const Vector b = make_vector(large, false, 5), x = make_vector(large, true, 3);
  const auto iterations = [&](KSP solver) {
    OK(KSPSolve(solver, b, x));
    PetscInt count = 0;
    OK(KSPGetIterationNumber(solver, &count));
    return count;
  };
  const Settings cg{{"-ksp_type", "cg"}, {"-ksp_rtol", "1e-9"}};
  const Solver ours = gamg(large, cg);
  const Option off("-rowfold", nullptr);
  const Solver stock = gamg(large, cg);
  const PetscInt wanted = iterations(stock);
  for (int solve = 0; solve < 6; ++solve) EXPECT_EQ(iterations(ours), wanted);
  EXPECT_FALSE(shows(stock, "the cycle"));
}

TEST_F(Cycle, FreesItsCopies) {
  const auto live_a_life = [&] {
    const Solver solver = gamg(A);
    error_of(solver);
    EXPECT_TRUE(shows(solver, taken));
  };
  for (int i = 0; i < 3; ++i) live_a_life();
  const std::size_t before = mallinfo2().uordblks;
  for (int i = 0; i < 8; ++i) live_a_life();
  EXPECT_LT(mallinfo2().uordblks, before + 200000) << "eight copies keep more than that";
}

TEST_F(Cycle, ServesAMatrixWithAnyPrefix) {
  Matrix B;
  OK(MatCreate(PETSC_COMM_SELF, &B.object));
  OK(MatSetOptionsPrefix(B, "mass_"));
  OK(MatSetSizes(B, 4000, 4000, 4000, 4000));
  OK(MatSetType(B, MATSEQAIJ));
  OK(MatSeqAIJSetPreallocation(B, 1, nullptr));
  set_entry(B, 0, 0, 1);
  OK(MatShift(B, 1));
  OK(MatMult(B, make_vector(B, true, 3), make_vector(B, false, 5)));
  EXPECT_TRUE(shows(B, "rowfold: using"));
}

}  // namespace
}  // namespace rowfold::test
