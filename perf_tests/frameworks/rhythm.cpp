// rowfold_time_rhythm SIDE MatMult|KSPSolve values|pattern RHYTHM PRODUCTS [PETSC OPTION...]
//
// Changes a matrix after every RHYTHM products. Two equal matrices take turns, and -mat_seqaij_type
// applies to only one. For each it prints the seconds of the products, and the norm of the result.
#include "petsc/errors.hpp"

#include <petscksp.h>

#include <cstdlib>
#include <string>
#include <vector>

namespace rowfold::frameworks {
namespace {

using petsc::check;

void assemble(Mat A) {
  check(MatAssemblyBegin(A, MAT_FINAL_ASSEMBLY));
  check(MatAssemblyEnd(A, MAT_FINAL_ASSEMBLY));
}

/// Nine points, with coefficients that vary and a dominant diagonal.
Mat stencil(PetscInt side) {
  Mat A = nullptr;
  check(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, side * side, side * side, 9,
                     nullptr, 9, nullptr, &A));
  PetscInt first = 0, last = 0;
  check(MatGetOwnershipRange(A, &first, &last));
  for (PetscInt row = first; row < last; ++row) {
    for (PetscInt k = 0; k < 9; ++k) {
      const PetscInt i = row / side + k / 3 - 1, j = row % side + k % 3 - 1;
      if (i < 0 || j < 0 || i >= side || j >= side) continue;
      const PetscScalar value = k == 4 ? 1 : -0.06 * (1 + PetscSinReal(9.0 * row + k));
      check(MatSetValue(A, row, i * side + j, value, INSERT_VALUES));
    }
  }
  assemble(A);
  check(MatSetOption(A, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
  return A;
}

/// Each rank gains an entry in its own columns.
void add_an_entry(Mat A, PetscInt turn) {
  PetscInt first = 0, last = 0;
  check(MatGetOwnershipRange(A, &first, &last));
  const PetscInt rows = last - first, column = (turn + rows / 2 + turn / rows) % rows;
  check(MatSetValue(A, first + turn % rows, first + column, 1e-3, ADD_VALUES));
  assemble(A);
}

/// Richardson's method, which does the least work beside its products.
KSP solver_for(Mat A, PetscInt products) {
  KSP solver = nullptr;
  PC pc = nullptr;
  check(KSPCreate(PETSC_COMM_WORLD, &solver));
  check(KSPSetOperators(solver, A, A));
  check(KSPSetType(solver, KSPRICHARDSON));
  check(KSPGetPC(solver, &pc));
  check(PCSetType(pc, PCNONE));
  check(KSPSetNormType(solver, KSP_NORM_NONE));
  check(KSPSetInitialGuessNonzero(solver, PETSC_TRUE));
  check(KSPSetTolerances(solver, 0, 0, PETSC_DEFAULT, products));
  return solver;
}

struct Rhythm {
  bool solves, changes_pattern;
  PetscInt products;
};

class Side {
 public:
  Side(PetscInt grid, Rhythm rhythm)
      : rhythm_(rhythm), A_(stencil(grid)), solver_(solver_for(A_, rhythm.products)) {
    check(MatCreateVecs(A_, &given_, &found_));
    check(VecSet(given_, 1));
    check(VecSet(found_, 1));
  }

  void change_and_multiply() {
    if (rhythm_.changes_pattern) {
      add_an_entry(A_, changes_++);
    } else {
      check(MatScale(A_, 1 - 1e-5));
    }
    MPI_Barrier(PETSC_COMM_WORLD);
    const double start = MPI_Wtime();
    if (rhythm_.solves) {
      check(KSPSolve(solver_, given_, found_));
    } else {
      for (PetscInt i = 0; i < rhythm_.products; ++i) check(MatMult(A_, given_, found_));
    }
    MPI_Barrier(PETSC_COMM_WORLD);
    seconds_ += MPI_Wtime() - start;
  }

  void report_and_end(const char* name) {
    PetscReal norm = 0;
    check(VecNorm(found_, NORM_2, &norm));
    check(PetscPrintf(PETSC_COMM_WORLD, "%s %.9g\nnorm %.17g\n", name, seconds_, double{norm}));
    check(KSPDestroy(&solver_));
    check(VecDestroy(&given_));
    check(VecDestroy(&found_));
    check(MatDestroy(&A_));
  }

 private:
  Rhythm rhythm_;
  Mat A_;
  KSP solver_;
  Vec given_ = nullptr, found_ = nullptr;
  PetscInt changes_ = 0;
  double seconds_ = 0;
};

/// Turns are long enough to warm the caches, and short enough for both to meet the same noise.
void run(PetscInt grid, Rhythm rhythm, PetscInt products) {
  Side ours(grid, rhythm);
  check(PetscOptionsClearValue(nullptr, "-mat_seqaij_type"));
  Side stock(grid, rhythm);
  const PetscInt changes_in_a_turn = 1 + 49 / rhythm.products;
  for (PetscInt done = 0; done < products; done += changes_in_a_turn * rhythm.products) {
    for (Side* side : {&stock, &ours}) {
      for (PetscInt i = 0; i < changes_in_a_turn; ++i) side->change_and_multiply();
    }
  }
  stock.report_and_end("stock");
  ours.report_and_end("rowfold");
}

}  // namespace
}  // namespace rowfold::frameworks

int main(int argc, char** argv) {
  using namespace rowfold;
  PetscCall(PetscInitialize(&argc, &argv, nullptr, nullptr));
  const std::vector<std::string> words(argv + 1, argv + argc);
  PetscCheck(words.size() >= 5 && (words[1] == "MatMult" || words[1] == "KSPSolve") &&
                 (words[2] == "values" || words[2] == "pattern") && std::atoi(argv[4]) > 0,
             PETSC_COMM_WORLD, PETSC_ERR_USER,
             "give SIDE MatMult|KSPSolve values|pattern RHYTHM PRODUCTS");
  PetscCall(petsc::guarded([&] {
    frameworks::run(std::stoi(words[0]),
                    {words[1] == "KSPSolve", words[2] == "pattern", std::stoi(words[3])},
                    std::stoi(words[4]));
  }));
  return PetscFinalize();
}
