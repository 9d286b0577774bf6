// The PETSc plug-in, from a program that links only PETSc, on however many ranks run this.
// Every number is a small multiple of a power of 1/2, so sums are exact in any order.
#include "support.hpp"

#include <gtest/gtest.h>
#include <malloc.h>
#include <petsc/private/matimpl.h>
#include <petsc/private/vecimpl.h>
#include <petscksp.h>

#include <cmath>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace rowfold::test {
namespace {

/// Rows of one to five entries, in every rank's columns.
Matrix make_matrix(PetscInt rows, PetscInt columns, PetscInt step = 7) {
  Matrix A = empty_matrix(rows, columns, 5);
  OK(MatSetOption(A, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
  PetscInt first = 0, last = 0;
  OK(MatGetOwnershipRange(A, &first, &last));
  for (PetscInt row = first; row < last; ++row) {
    for (PetscInt k = 0; k <= row % 5; ++k) {
      const PetscInt column = (row * columns / rows + step * k * k) % columns;
      OK(MatSetValue(A, row, column, static_cast<double>((3 * row + k) % 7) - 2.5, ADD_VALUES));
    }
  }
  OK(MatAssemblyBegin(A, MAT_FINAL_ASSEMBLY));
  OK(MatAssemblyEnd(A, MAT_FINAL_ASSEMBLY));
  return A;
}

/// sign * op(A) * x + start, from A's entries one by one.
Numbers expected(Mat A, bool transposed, Vec x, Vec start = nullptr, double sign = 1) {
  PetscInt rows = 0, columns = 0, first = 0, last = 0;
  OK(MatGetSize(A, &rows, &columns));
  OK(MatGetOwnershipRange(A, &first, &last));
  const Numbers factor = whole(x);
  Numbers sums(transposed ? columns : rows);
  for (PetscInt row = first; row < last; ++row) {
    PetscInt length = 0;
    const PetscInt* at = nullptr;
    const PetscScalar* values = nullptr;
    OK(MatGetRow(A, row, &length, &at, &values));
    for (PetscInt k = 0; k < length; ++k) {
      sums[transposed ? at[k] : row] += sign * values[k] * factor[transposed ? row : at[k]];
    }
    OK(MatRestoreRow(A, row, &length, &at, &values));
  }
  sums = summed_over_ranks(sums, PetscObjectComm(reinterpret_cast<PetscObject>(A)));
  const Numbers added = start ? whole(start) : Numbers(sums.size());
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += added[i];
  return sums;
}

void expect_products(Mat A) {
  for (const bool transposed : {false, true}) {
    SCOPED_TRACE(transposed ? "transposed" : "plain");
    const Vector x = make_vector(A, !transposed, 3), y = make_vector(A, transposed, 5),
                 z = make_vector(A, transposed, 7);
    OK((transposed ? MatMultTranspose : MatMult)(A, x, z));
    EXPECT_EQ(whole(z), expected(A, transposed, x));
    const Numbers sum = expected(A, transposed, x, y);
    for (Vec result : {z.object, y.object}) {
      OK((transposed ? MatMultTransposeAdd : MatMultAdd)(A, x, y, result));
      EXPECT_EQ(whole(result), sum);
    }
    if (transposed) continue;
    OK(MatResidual(A, y, x, z));
    EXPECT_EQ(whole(z), expected(A, false, x, y, -1));
  }
}

void multiply(Mat A, int times) {
  const Vector x = make_vector(A, true, 3), y = make_vector(A, false, 5);
  for (int i = 0; i < times; ++i) OK(MatMult(A, x, y));
}

/// The code and the message with which a call fails.
std::pair<PetscErrorCode, std::string> failure_of(const std::function<PetscErrorCode()>& call) {
  std::string message;
  const auto note = [](MPI_Comm, int, const char*, const char*, PetscErrorCode code,
                       PetscErrorType type, const char* text, void* into) {
    if (type == PETSC_ERROR_INITIAL) *static_cast<std::string*>(into) = text;
    return code;
  };
  OK(PetscPushErrorHandler(note, &message));
  const PetscErrorCode code = call();
  OK(PetscPopErrorHandler());
  return {code, message};
}

/// Every matrix is packed at its first product, so a missed change gives a wrong result.
class Packed : public testing::Test {
  Option at_once_{"-mat_rowfold_wait", "0"}, sell_{"-mat_rowfold_kernel", "sell"};
};

TEST_F(Packed, MultipliesInEveryWayAndShape) {
  for (const auto& [rows, columns] : {std::pair(300, 300), {90, 400}, {400, 90}, {1, 1}}) {
    const Matrix A = make_matrix(rows, columns);
    expect_products(A);
    EXPECT_TRUE(shows(A, ": using sell"));
  }
  for (const auto& [rows, columns] : {std::pair(0, 0), {0, 5}}) {
    expect_products(make_matrix(rows, columns));
  }
}

TEST_F(Packed, MultipliesADenseMatrix) {
  for (const bool transposed : {false, true}) {
    const Matrix A = make_matrix(300, 200);
    const PetscInt vectors = 5;
    PetscInt length = 0;
    OK(MatGetLocalSize(A, transposed ? &length : nullptr, transposed ? nullptr : &length));
    Numbers padded((length + 3) * vectors);
    for (std::size_t i = 0; i < padded.size(); ++i) padded[i] = static_cast<double>(i % 11) - 4;
    Matrix B, C;
    OK(MatCreateDense(PETSC_COMM_WORLD, length, PETSC_DECIDE, PETSC_DETERMINE, vectors,
                      padded.data(), &B.object));
    OK(MatDenseSetLDA(B, length + 3));
    for (const MatReuse reuse : {MAT_INITIAL_MATRIX, MAT_REUSE_MATRIX}) {
      OK(MatScale(A, 2));
      OK((transposed ? MatTransposeMatMult : MatMatMult)(A, B, reuse, PETSC_DEFAULT, &C.object));
      const Vector x = make_vector(A, !transposed, 1), y = make_vector(A, transposed, 1);
      for (PetscInt j = 0; j < vectors; ++j) {
        OK(MatGetColumnVector(B, x, j));
        OK(MatGetColumnVector(C, y, j));
        EXPECT_EQ(whole(y), expected(A, transposed, x));
      }
    }
    // A parallel matrix does not ask its blocks for the transposed product.
    if (!transposed || PetscGlobalSize == 1) {
      EXPECT_TRUE(shows(A, ": using sell"));
    }
  }
}

TEST_F(Packed, FollowsEveryChange) {
  const PetscInt size = 900, row = 404;
  const Matrix other = make_matrix(size, size, 11);
  const std::pair<const char*, std::function<void(Mat)>> changes[] = {
      {"one value", [&](Mat A) { set_entry(A, row, row, 9); }},
      {"a new entry", [&](Mat A) { set_entry(A, row, row + 1, 9); }},
      {"a new entry far away", [&](Mat A) { set_entry(A, row, size - 2, 9); }},
      {"scale", [](Mat A) { OK(MatScale(A, -2)); }},
      {"shift", [](Mat A) { OK(MatShift(A, 3)); }},
      {"zero", [](Mat A) { OK(MatZeroEntries(A)); }},
      {"zero a row", [&](Mat A) { OK(MatZeroRows(A, 1, &row, 2, nullptr, nullptr)); }},
      {"zero a column", [&](Mat A) { OK(MatZeroRowsColumns(A, 1, &row, 2, nullptr, nullptr)); }},
      {"scale one row",
       [&](Mat A) {
         const Vector left = make_vector(A, false, 1);
         OK(VecSet(left, 1));
         OK(VecSetValue(left, row, 4, INSERT_VALUES));
         OK(VecAssemblyBegin(left));
         OK(VecAssemblyEnd(left));
         OK(MatDiagonalScale(A, left, nullptr));
       }},
      {"add", [&](Mat A) { OK(MatAXPY(A, 2, other, DIFFERENT_NONZERO_PATTERN)); }},
      {"copy", [&](Mat A) { OK(MatCopy(other, A, DIFFERENT_NONZERO_PATTERN)); }},
      {"transpose", [](Mat A) { OK(MatTranspose(A, MAT_INPLACE_MATRIX, &A)); }},
      {"retrieve",
       [&](Mat A) {
         if (!has_plain_type(A)) return;  // PETSc would not tell its GPU.
         OK(MatSetOption(A, MAT_NEW_NONZERO_LOCATIONS, PETSC_FALSE));
         OK(MatStoreValues(A));
         set_entry(A, row, row, 9);
         expect_products(A);
         OK(MatRetrieveValues(A));
       }},
  };
  for (const auto& [name, change] : changes) {
    SCOPED_TRACE(name);
    const Matrix A = make_matrix(size, size);
    expect_products(A);
    change(A);
    expect_products(A);
    EXPECT_TRUE(shows(A, ": using sell"));
  }
}

/// Every matrix is served from its first product: by a copy within a solve, and else as it lies.
class AtOnce : public testing::Test {
  Option at_once_{"-mat_rowfold_wait", "0"};
};

/// Steps of x += b - A * x, which keep sums exact.
Solver richardson(Mat A, PetscInt steps) {
  Solver solver;
  PC pc = nullptr;
  OK(KSPCreate(PetscObjectComm(reinterpret_cast<PetscObject>(A)), &solver.object));
  OK(KSPSetOperators(solver, A, A));
  OK(KSPSetType(solver, KSPRICHARDSON));
  OK(KSPGetPC(solver, &pc));
  OK(PCSetType(pc, PCNONE));
  OK(KSPSetTolerances(solver, 0, 0, 1e30, steps));
  OK(KSPSetInitialGuessNonzero(solver, PETSC_TRUE));
  return solver;
}

Numbers solution(KSP solver, Mat A) {
  const Vector x = make_vector(A, true, 3), b = make_vector(A, false, 5);
  OK(KSPSolve(solver, b, x));
  return whole(x);
}

void expect_a_solve(Mat A) {
  const Vector x = make_vector(A, true, 3), sum = make_vector(A, false, 5);
  OK(VecAXPY(sum, 1, x));
  EXPECT_EQ(solution(richardson(A, 1), A), expected(A, false, x, sum, -1));
}

constexpr PetscInt band_rows = 7000, odd_entry = 4001;

/// A rank's rows of a matrix, in arrays that the program keeps.
struct Band {
  std::vector<PetscInt> offsets{0}, columns, no_offsets = std::vector<PetscInt>(band_rows + 1);
  Numbers values;

  Band() {
    for (PetscInt row = 0; row < band_rows; ++row) {
      for (const PetscInt column : {row - 2, row, row + 2}) {
        if (column < 0 || column >= band_rows) continue;
        columns.push_back(column);
        values.push_back(column == row ? 2 : -0.5);
      }
      offsets.push_back(static_cast<PetscInt>(columns.size()));
    }
  }

  Matrix sequential() {
    Matrix A;
    OK(MatCreateSeqAIJWithArrays(PETSC_COMM_SELF, band_rows, band_rows, offsets.data(),
                                 columns.data(), values.data(), &A.object));
    return A;
  }

  Matrix parallel() {
    Matrix A;
    OK(MatCreateMPIAIJWithSplitArrays(PETSC_COMM_WORLD, band_rows, band_rows, PETSC_DETERMINE,
                                      PETSC_DETERMINE, offsets.data(), columns.data(),
                                      values.data(), no_offsets.data(), columns.data(),
                                      values.data(), &A.object));
    return A;
  }
};

void expect_to_follow(Mat A, const std::function<void()>& change) {
  for (const bool solves_first : {false, true}) {
    expect_a_solve(A);
    EXPECT_TRUE(shows(A, ": using "));
    change();
    if (solves_first) expect_a_solve(A);
    expect_products(A);
  }
}

void expect_to_follow_uncounted_changes() {
  for (const auto make : {&Band::sequential, &Band::parallel}) {
    Band band;
    const Matrix A = (band.*make)();
    expect_to_follow(A, [&] { band.values[odd_entry] += 1; });
    PetscInt step = 1;
    expect_to_follow(A, [&] { band.columns[odd_entry] += std::exchange(step, -step); });
    expect_to_follow(A, [&] { band.offsets[100] += std::exchange(step, -step); });
  }

  Matrix own;
  OK(MatDuplicate(Band().sequential(), MAT_COPY_VALUES, &own.object));
  PetscScalar* handed = nullptr;
  OK(MatSeqAIJGetCSRAndMemType(own, nullptr, nullptr, &handed, nullptr));
  expect_to_follow(own, [&] { handed[odd_entry] += 1; });

  Matrix source;
  OK(MatConvert(make_matrix(4000, 4000), MATMPIAIJ, MAT_INITIAL_MATRIX, &source.object));
  Owned<IS, ISDestroy> all;
  OK(ISCreateStride(PETSC_COMM_SELF, 4000, 0, 1, &all.object));
  Mat* parts = nullptr;
  double value = 9;
  OK(MatCreateSubMatrices(source, 1, &all.object, &all.object, MAT_INITIAL_MATRIX, &parts));
  expect_to_follow(parts[0], [&] {
    set_entry(source, 404, 404, ++value);
    OK(MatCreateSubMatrices(source, 1, &all.object, &all.object, MAT_REUSE_MATRIX, &parts));
  });
  OK(MatDestroySubMatrices(1, &parts));

#ifdef PETSC_HAVE_HYPRE
  Matrix hypre, converted;
  OK(MatConvert(source, MATHYPRE, MAT_INITIAL_MATRIX, &hypre.object));
  OK(MatConvert(hypre, MATAIJ, MAT_INITIAL_MATRIX, &converted.object));
  expect_to_follow(converted, [&] {
    OK(MatScale(hypre, 2));
    OK(MatConvert(hypre, MATAIJ, MAT_REUSE_MATRIX, &converted.object));
  });
#endif
}

TEST_F(Packed, FollowsChangesThatPetscDoesNotCount) {
  expect_to_follow_uncounted_changes();
}

TEST_F(AtOnce, FollowsChangesThatPetscDoesNotCount) {
  expect_to_follow_uncounted_changes();
}

PetscScalar* meddled_with = nullptr;

/// A callback of any type that changes the matrix, and then does what `stock` does.
template <auto stock = nullptr, class... Arguments>
PetscErrorCode meddle(Arguments... arguments) {
  *meddled_with += 0.25;
  if constexpr (std::is_null_pointer_v<decltype(stock)>) {
    return PetscErrorCode{};
  } else {
    return stock(arguments...);
  }
}

PetscErrorCode copy_vector(PC, Vec x, Vec y) {
  return VecCopy(x, y);
}

PetscErrorCode stock_product(Mat A, Vec x, Vec y) {
  const PetscErrorCode zeroed = VecSet(y, 0);
  return zeroed ? zeroed : MatMultAdd(A, x, y, y);
}

PC preconditioner_of(KSP solver, PCType type) {
  PC pc = nullptr;
  OK(KSPGetPC(solver, &pc));
  OK(PCSetType(pc, type));
  return pc;
}

KSP inner_solver(KSP outer) {
  KSP inner = nullptr;
  OK(PCKSPGetKSP(preconditioner_of(outer, PCKSP), &inner));
  OK(KSPSetType(inner, KSPRICHARDSON));
  OK(KSPSetTolerances(inner, 0, 0, 1e30, 2));
  preconditioner_of(inner, PCNONE);
  return inner;
}

/// Both levels have the same matrix.
PC two_levels(KSP solver, Mat A, Mat interpolation) {
  PC pc = preconditioner_of(solver, PCMG);
  OK(PCMGSetLevels(pc, 2, nullptr));
  OK(PCMGSetInterpolation(pc, 1, interpolation));
  for (const PetscInt level : {0, 1}) {
    KSP smoother = nullptr;
    OK(PCMGGetSmoother(pc, level, &smoother));
    OK(KSPSetOperators(smoother, A, A));
    OK(KSPSetType(smoother, KSPRICHARDSON));
    OK(KSPSetTolerances(smoother, 0, 0, 1e30, 1));
    preconditioner_of(smoother, PCNONE);
  }
  return pc;
}

/// The ways in which a program gets its own code into a solve.
const std::pair<const char*, void (*)(KSP, Mat)> doors[] = {
    {"monitor", [](KSP ksp, Mat) { OK(KSPMonitorSet(ksp, meddle, nullptr, nullptr)); }},
    {"test",
     [](KSP ksp, Mat) {
       OK(KSPSetConvergenceTest(ksp, meddle<KSPConvergedSkip>, nullptr, nullptr));
     }},
    {"shell preconditioner",
     [](KSP ksp, Mat) {
       OK(PCShellSetApply(preconditioner_of(ksp, PCSHELL), meddle<copy_vector>));
     }},
    {"inner monitor",
     [](KSP ksp, Mat) { OK(KSPMonitorSet(inner_solver(ksp), meddle, nullptr, nullptr)); }},
    {"after an inner solve",
     [](KSP ksp, Mat) { OK(KSPSetPostSolve(inner_solver(ksp), meddle, nullptr)); }},
    {"around an inner solve",
     [](KSP ksp, Mat) {
       inner_solver(ksp);
       OK(KSPMonitorSet(ksp, meddle, nullptr, nullptr));
     }},
    {"null space",
     [](KSP, Mat A) {
       Owned<MatNullSpace, MatNullSpaceDestroy> space;
       OK(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_FALSE, 0, nullptr, &space.object));
       OK(MatNullSpaceSetFunction(space, meddle, nullptr));
       OK(MatSetNullSpace(A, space));
     }},
    {"own product", [](KSP, Mat A) { A->ops->mult = meddle<stock_product>; }},
    {"own residual",
     [](KSP ksp, Mat A) {
       OK(PCMGSetResidual(two_levels(ksp, A, A), 1, meddle<PCMGResidualDefault>, A));
     }},
    {"own interpolation",
     [](KSP ksp, Mat A) {
       Matrix P;
       OK(MatDuplicate(A, MAT_COPY_VALUES, &P.object));
       P.object->ops->mult = P.object->ops->multtranspose = meddle<stock_product>;
       two_levels(ksp, A, P);
     }},
    {"flexible method",
     [](KSP ksp, Mat) {
       OK(KSPSetType(ksp, KSPFGMRES));
#if PETSC_VERSION_GE(3, 25, 0)
       OK(KSPFlexibleSetModifyPC(ksp, meddle, nullptr, nullptr));
#else
       OK(KSPFGMRESSetModifyPC(ksp, meddle, nullptr, nullptr));
#endif
     }},
    {"orthogonalization", [](KSP ksp, Mat) {
       OK(KSPSetType(ksp, KSPGMRES));
       OK(KSPGMRESSetOrthogonalization(ksp, meddle<KSPGMRESModifiedGramSchmidtOrthogonalization>));
     }}};

TEST_F(AtOnce, FollowsChangesWithinASolve) {
  for (const auto& [name, open] : doors) {
    SCOPED_TRACE(name);
    const auto solve = [open = open] {
      Band band;
      meddled_with = &band.values[odd_entry];
      const PetscScalar before = *meddled_with;
      const Matrix A = band.parallel();
      expect_a_solve(A);
      const Solver solver = richardson(A, 3);
      open(solver, A);
      Numbers found = solution(solver, A);
      EXPECT_GT(*meddled_with, before + 0.25);
      return found;
    };
    const Numbers found = solve();
    const Option stock("-mat_seqaij_type", nullptr);
    const Numbers wanted = solve();
    double error = 0;
    for (std::size_t i = 0; i < found.size(); ++i) error += std::abs(found[i] - wanted[i]);
    EXPECT_LT(error, 1e-8);  // GMRES rounds.
  }
}

TEST_F(AtOnce, CopiesOnlyWithinAClosedSolve) {
  Band band;
  meddled_with = &band.values[odd_entry];
  const Matrix A = band.parallel();
  for (const char* method : {KSPCG, KSPGMRES, KSPFGMRES, KSPBCGS, KSPMINRES, KSPCHEBYSHEV}) {
    for (const char* preconditioner : {PCJACOBI, PCBJACOBI, PCGAMG}) {
      SCOPED_TRACE(std::string(method) + " with " + preconditioner);
      const Option type("-ksp_type", method), kind("-pc_type", preconditioner);
      const Solver solver = richardson(A, 2);
      OK(KSPSetFromOptions(solver));
      solution(solver, A);
      EXPECT_TRUE(shows(A, "using row-classes"));
    }
  }
  multiply(A, 1);
  EXPECT_TRUE(shows(A, "using row-blocks"));
  const Solver solver = richardson(A, 2);
  OK(KSPMonitorSet(solver, meddle, nullptr, nullptr));
  solution(solver, A);
  EXPECT_TRUE(shows(A, "using row-blocks"));
}

TEST_F(AtOnce, SaysWhatToDoAboutAChangeThatItCannotSee) {
  setenv("ROWFOLD_CHECK", "1", 1);
  Band band;
  meddled_with = &band.values[odd_entry];
  const Matrix A = band.sequential();
  expect_to_follow(A, [] { *meddled_with += 1; });
  const Solver solver = richardson(A, 3);
  const Vector x = make_vector(A, true, 3), b = make_vector(A, false, 5);
  x.object->ops->axpy = meddle;
  const auto [code, message] = failure_of([&] { return KSPSolve(solver, b, x); });
  OK(VecLockReadPop(b));
  unsetenv("ROWFOLD_CHECK");
  EXPECT_EQ(code, PETSC_ERR_LIB);
  EXPECT_NE(message.find("call MatAssemblyBegin"), std::string::npos) << message;
}

TEST_F(Packed, DuplicatesConvertsAndDestroysWithoutLeaks) {
  const auto live_a_life = [] {
    const Matrix A = make_matrix(2000, 2000);
    multiply(A, 1);
    Matrix copy, converted;
    OK(MatDuplicate(A, MAT_COPY_VALUES, &copy.object));
    OK(MatScale(copy, 2));
    expect_products(copy);
    EXPECT_TRUE(shows(copy, ": using sell"));
    OK(MatConvert(A, MATBAIJ, MAT_INITIAL_MATRIX, &converted.object));
    for (const char* type : {MATAIJ, MATAIJPERM}) {
      OK(MatConvert(converted, type, MAT_INPLACE_MATRIX, &converted.object));
      expect_products(converted);
    }
    OK(MatSetType(copy, MATDENSE));
    expect_products(A);
  };
  for (int i = 0; i < 3; ++i) live_a_life();
  const std::size_t before = mallinfo2().uordblks;
  for (int i = 0; i < 20; ++i) live_a_life();
  EXPECT_LT(mallinfo2().uordblks, before + 50000) << "one plan keeps more than that";
}

TEST_F(Packed, CountsTheFlopsThatPetscWould) {
  const auto flops_of = [](Mat A) {
    PetscLogDouble before = 0, after = 0;
    OK(PetscGetFlops(&before));
    expect_products(A);
    OK(PetscGetFlops(&after));
    return after - before;
  };
  const double ours = flops_of(make_matrix(300, 200));
  const Option stock("-mat_seqaij_type", nullptr);
  const Matrix A = make_matrix(300, 200);
  EXPECT_EQ(ours, flops_of(A));
  EXPECT_FALSE(shows(A, "rowfold"));
}

TEST_F(AtOnce, CopiesFullBlocksAndFollowsThem) {
  for (const PetscInt side : {3, 4, 5, 6}) {
    const PetscInt nodes = 600;
    Matrix A;
    OK(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, nodes * side, nodes * side,
                    3 * side, nullptr, 3 * side, nullptr, &A.object));
    OK(MatSetBlockSize(A, side));
    OK(MatSetOption(A, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
    PetscInt first = 0, last = 0;
    OK(MatGetOwnershipRange(A, &first, &last));
    for (PetscInt row = first; row < last; ++row) {
      for (PetscInt k = 0; k < 3 * side; ++k) {
        const PetscInt column = (row / side + 5 * (k / side)) % nodes * side + k % side;
        OK(MatSetValue(A, row, column, (5 * row + 3 * k) % 11 - 4.5, INSERT_VALUES));
      }
    }
    for (const double value : {2, 7}) {
      set_entry(A, 1, 2, value);
      expect_a_solve(A);
      const bool has_vector_loops = __builtin_cpu_supports("avx2") != 0;
      EXPECT_TRUE(shows(A, has_vector_loops ? "dense blocks" : "rowfold: using"));
    }
    set_entry(A, 1, 40, 3);
    expect_a_solve(A);
  }
}

TEST_F(Packed, LeavesPetscsOwnTransposeAsPetscWould) {
  const auto after_changes = [] {
    const Matrix A = make_matrix(300, 300);
    const Vector x = make_vector(A, false, 3), y = make_vector(A, true, 5);
    for (const double value : {9, 5}) {
      set_entry(A, 4, 4, value);
      multiply(A, 2);
      Matrix T;  // aijkokkos makes it from one that it keeps.
      OK(MatTranspose(A, MAT_INITIAL_MATRIX, &T.object));
      OK(MatMult(T, x, y));
    }
    return whole(y);
  };
  const Numbers found = after_changes();
  const Option stock("-mat_seqaij_type", nullptr), off("-rowfold", nullptr);
  EXPECT_EQ(found, after_changes());
}

TEST_F(Packed, ServesAConvertedMatrixAndOneOfManyEmptyRows) {
  const Matrix A = make_matrix(300, 300);
  MatType type = nullptr;
  OK(MatGetType(A, &type));
  const Option plain("-mat_type", nullptr);
  for (const PetscInt emptied : {0, 165, 200}) {
    Matrix B = make_matrix(300, 300);
    std::vector<PetscInt> rows(emptied);
    for (PetscInt i = 0; i < emptied; ++i) rows[i] = 7 * i % 300;
    OK(MatZeroRows(B, emptied, rows.data(), 0, nullptr, nullptr));
    OK(MatConvert(B, type, MAT_INPLACE_MATRIX, &B.object));
    for (int solve = 0; solve < 2; ++solve) expect_a_solve(B);
    // aijcusparse's own MatMultTransposeAdd is wrong in PETSc 3.24.
    if (emptied < 200) expect_products(B);
    EXPECT_TRUE(shows(B, emptied < 200 ? ": using sell" : "most rows are empty"));
  }
}

TEST_F(AtOnce, CopiesBaijForASolveAndFollowsIt) {
  const Option on("-rowfold", "1");
  for (const PetscInt side : {1, 2, 3, 7, 16}) {
    SCOPED_TRACE(side);
    const PetscInt nodes = 6000 / side, size = nodes * side;
    Matrix A, copy;
    OK(MatCreateBAIJ(PETSC_COMM_WORLD, side, PETSC_DECIDE, PETSC_DECIDE, size, size, 3, nullptr, 3,
                     nullptr, &A.object));
    OK(MatSetOption(A, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
    PetscInt first = 0, last = 0;
    OK(MatGetOwnershipRange(A, &first, &last));
    for (PetscInt row = first; row < last; ++row) {
      if (row / side == 5 && side < 8)
        continue;  // On larger blocks, PETSc's own product would err.
      for (PetscInt k = 0; k < 3 * side; ++k) {
        const PetscInt column = (row / side + 5 * (k / side)) % nodes * side + k % side;
        OK(MatSetValue(A, row, column, (5 * row + 3 * k) % 11 - 4.5, INSERT_VALUES));
      }
    }
    for (const auto& [column, value] : {std::pair(0, 2), {0, 7}, {400, 3}}) {
      set_entry(A, 0, column, value);
      expect_a_solve(A);
      EXPECT_TRUE(shows(A, ": using "));
      expect_products(A);
    }
    OK(MatDuplicate(A, MAT_COPY_VALUES, &copy.object));
    OK(MatShift(copy, 64));
    const Solver solver = richardson(copy, 1);
    preconditioner_of(solver, PCBJACOBI);  // Its factor takes over the matrix's functions.
    solution(solver, copy);
    EXPECT_TRUE(shows(copy, ": using "));
  }
}

TEST(Plugin, WaitsAsLongAsItIsTold) {
  const Option wait("-mat_rowfold_wait", "10");
  const Matrix A = make_matrix(4000, 4000);
  multiply(A, 10);
  EXPECT_TRUE(shows(A, ": will use "));
  multiply(A, 1);
  EXPECT_TRUE(shows(A, ": using "));
}

TEST_F(AtOnce, LeavesAMatrixToPetscOnlyWhileItIsSmall) {
  const Matrix A = make_matrix(4000, 4000);
  std::vector<PetscInt> rows(3900);
  std::iota(rows.begin(), rows.end(), 100);
  OK(MatZeroRows(A, 3900, rows.data(), 0, nullptr, nullptr));
  expect_products(A);
  EXPECT_TRUE(shows(A, "since it is small"));
  OK(MatCopy(make_matrix(4000, 4000), A, DIFFERENT_NONZERO_PATTERN));
  expect_products(A);
  EXPECT_TRUE(shows(A, ": using "));
}

/// Which way serves turns on the clock here, but no result may.
TEST(Plugin, IsRightThroughoutARace) {
  Band band;
  const Matrix A = band.sequential();
  const Solver solver = richardson(A, 200);
  for (PetscInt turn = 0; turn < 20; ++turn) {
    solution(solver, A);
    band.values[odd_entry + 50 * turn] += 0.5;
    expect_a_solve(A);
    expect_products(A);
  }
  EXPECT_FALSE(shows(A, "will use"));
}

TEST_F(Packed, KeepsATypeThatIsSetBeforeAssembly) {
  const Option stock("-mat_seqaij_type", nullptr);
  for (int before = 0; before < 4; ++before) {
    SCOPED_TRACE(before);
    Matrix A;
    OK(MatCreate(PETSC_COMM_SELF, &A.object));
    OK(MatSetSizes(A, 2, 2, 2, 2));
    OK(MatSetType(A, MATSEQAIJ));
    if (before >= 1) {
      OK(MatSetUp(A));
    }
    if (before == 2) {
      OK(MatSetValue(A, 1, 1, 2, INSERT_VALUES));
    }
    OK(MatSeqAIJSetType(A, "rowfold"));
    if (before == 0) {
      OK(MatSetUp(A));
    }
    if (before == 3) {
      OK(MatSeqAIJSetPreallocation(A, 2, nullptr));
    }
    set_entry(A, 0, 1, 3);
    for (int transposes = 0; transposes < 2; ++transposes) {
      expect_products(A);
      EXPECT_TRUE(shows(A, "rowfold: using sell"));
      OK(MatTranspose(A, MAT_INPLACE_MATRIX, &A.object));  // PETSc replaces A's insides.
    }
  }
}

TEST_F(Packed, LogsTheCallsThatPetscWould) {
  OK(PetscLogDefaultBegin());
  const auto calls = [] {
    PetscLogEvent event = 0;
    PetscEventPerfInfo before, after;
    OK(PetscLogEventGetId("MatMult", &event));
    Band band;
    const Matrix A = band.sequential();
    const Solver solver = richardson(A, 3);
    two_levels(solver, A, A);
    OK(PetscLogEventGetPerfInfo(0, event, &before));
    solution(solver, A);
    OK(PetscLogEventGetPerfInfo(0, event, &after));
    return after.count - before.count;
  };
  const int ours = calls();
  const Option stock("-mat_seqaij_type", nullptr);
  EXPECT_GT(ours, 3);
  EXPECT_EQ(ours, calls());
}

TEST(Plugin, ServesOneChosenMatrixAndItsCopies) {
  const Option stock("-mat_seqaij_type", nullptr), any("-mat_rowfold_kernel", "row-blocks");
  Matrix A, copy;
  OK(MatCreateSeqAIJ(PETSC_COMM_SELF, 2, 2, 1, nullptr, &A.object));
  OK(MatSeqAIJSetType(A, "rowfold"));
  set_entry(A, 0, 1, 3);
  OK(MatDuplicate(A, MAT_COPY_VALUES, &copy.object));
  multiply(copy, 30);
  EXPECT_TRUE(shows(copy, "rowfold: using "));
  OK(MatZeroRows(copy, 1, std::vector<PetscInt>{0}.data(), 0, nullptr, nullptr));
  EXPECT_TRUE(shows(copy, "most rows are empty"));
  expect_products(copy);
}

TEST(Plugin, TurnsAnExceptionIntoAnError) {
  const Option at_once("-mat_rowfold_wait", "0"), unknown("-mat_rowfold_kernel", "fastest");
  Matrix A;
  OK(MatCreateSeqAIJ(PETSC_COMM_SELF, 1, 1, 1, nullptr, &A.object));
  set_entry(A, 0, 0, 3);
  const Vector x = make_vector(A, true, 1), y = make_vector(A, false, 1);
  const auto [code, message] = failure_of([&] { return MatMultTransposeAdd(A, x, y, y); });
  EXPECT_EQ(code, PETSC_ERR_LIB);
  EXPECT_NE(message.find("fastest"), std::string::npos) << message;
}

/// The iterations of CG on a Laplacian of 40 x 40 points.
PetscInt iterations_with(const char* preconditioner) {
  const Matrix A = laplacian(40);
  const Vector x = make_vector(A, true, 3), b = make_vector(A, false, 5);
  Solver solver;
  const Option method("-ksp_type", "cg"), kind("-pc_type", preconditioner),
      tolerance("-ksp_rtol", "1e-10"), norm("-ksp_norm_type", "unpreconditioned");
  OK(KSPCreate(PETSC_COMM_WORLD, &solver.object));
  OK(KSPSetOperators(solver, A, A));
  OK(KSPSetFromOptions(solver));
  OK(KSPSolve(solver, b, x));
  for (const PetscScalar left : expected(A, false, x, b, -1)) EXPECT_NEAR(left, 0, 1e-7);
  PetscInt iterations = 0;
  OK(KSPGetIterationNumber(solver, &iterations));
  return iterations;
}

TEST_F(Packed, SolvesInTheStockSolversIterations) {
  for (const char* preconditioner : {"gamg", "bjacobi", "sor"}) {
    const PetscInt ours = iterations_with(preconditioner);
    const Option stock("-mat_seqaij_type", nullptr);
    EXPECT_NEAR(ours, iterations_with(preconditioner), 1) << preconditioner;
  }
}

}  // namespace
}  // namespace rowfold::test

int main(int argc, char** argv) {
  using namespace rowfold::test;
  testing::InitGoogleTest(&argc, argv);
  MPI_Init(&argc, &argv);
  // The plug-in must survive a restart of PETSc.
  PetscCall(PetscInitialize(&argc, &argv, nullptr, nullptr));
  {
    const Option plain("-mat_type", nullptr);  // PETSc cannot restart its own Kokkos.
    multiply(make_matrix(4000, 4000), 30);
  }
  PetscCall(PetscFinalize());
  PetscCall(PetscInitialize(&argc, &argv, nullptr, nullptr));
  const int status = RUN_ALL_TESTS();
  PetscCall(PetscFinalize());
  MPI_Finalize();
  return status;
}
