#include "levels.hpp"

#include "objects.hpp"
#include "operations.hpp"

#include <petsc/private/kspimpl.h>
#include <petsc/private/matimpl.h>
#include <petsc/private/pcmgimpl.h>

#include <climits>

namespace rowfold::petsc {
namespace {

const PC_MG& multigrid_of(PC pc) {
  return *static_cast<const PC_MG*>(pc->data);
}

std::string obstacle_in(Mat A) {
  if (A == nullptr || !has_type(A, {MATSEQAIJ, MATMPIAIJ})) return "a matrix is not AIJ";
  if (!A->assembled) return "a matrix is not assembled";
  const Blocks blocks(A);
  for (Mat part : {A, blocks.own, blocks.coupling}) {
    if (part && !has_known_operations(part)) return "a matrix has operations of its own";
  }
  return A->rmap->n > INT_MAX ? "a matrix has 2^31 rows or more on one rank" : "";
}

bool is_watched(KSP smoother) {
#if PETSC_VERSION_GE(3, 22, 0)
  const bool tells_reason = smoother->convergedreasonviewer != nullptr;
#else
  PetscBool tells_reason = PETSC_FALSE;
  check(PetscOptionsHasName(as_object(smoother)->options, as_object(smoother)->prefix,
                            "-ksp_converged_reason", &tells_reason));
#endif
  return tells_reason || smoother->numbermonitors > 0 || smoother->res_hist || smoother->view ||
         smoother->viewPre || smoother->viewSol || smoother->viewRhs || smoother->viewMat ||
         smoother->viewFinalRes || smoother->viewRate;
}

std::string obstacle_in(KSP smoother, Mat A) {
  if (!has_type(smoother, {KSPCHEBYSHEV, KSPRICHARDSON}) || !has_type(smoother->pc, {PCJACOBI}))
    return "the smoother is not Chebyshev's or Richardson's method with Jacobi";
  if (smoother->pc->mat != A) return "the smoother and the residual have different matrices";
  for (Mat matrix : {A, smoother->pc->pmat}) {
    if (matrix->nullsp || matrix->transnullsp) return "the matrix has a null space";
  }
  if (smoother->max_it < 1 || smoother->normtype != KSP_NORM_NONE)
    return "the smoother does not take a fixed number of steps";
  if (smoother->guess || smoother->guess_knoll || smoother->dscale || smoother->pc->diagonalscale)
    return "the smoother guesses or scales";
  return is_watched(smoother) ? "the smoother is monitored or viewed" : "";
}

std::string obstacle_in(const Level& level) {
  if (level.P == nullptr) return obstacle_in(level.A);
  for (const std::string& found :
       {obstacle_in(level.A), obstacle_in(level.P), obstacle_in(level.R),
        obstacle_in(level.before, level.A), obstacle_in(level.after, level.A)}) {
    if (!found.empty()) return found;
  }
  if (level.after->guess_zero) return "the second smoother starts from zero";
  // PETSc tells by the sizes whether to transpose.
  const PetscInt rows = level.A->rmap->N;
  if (level.P->rmap->N != rows) return "the interpolation is given as its transpose";
  return level.P->cmap->N == rows ? "the next level is as large" : "";
}

}  // namespace

Blocks::Blocks(Mat A) : whole(A), own(A) {
  if (!has_type(A, {MATMPIAIJ})) return;
  const PetscInt* numbers = nullptr;
  check(MatMPIAIJGetSeqAIJ(A, &own, &coupling, &numbers));
  ghosts.assign(numbers, numbers + coupling->cmap->n);
}

double entries_of(Mat A) {
  MatInfo info;
  check(MatGetInfo(A, MAT_LOCAL, &info));
  return info.nz_used;
}

std::vector<Level> levels_of(PC pc) {
  std::vector<Level> levels;
  for (PetscInt l = multigrid_of(pc).nlevels; l-- > 0;) {
    const PC_MG_Levels& own = *multigrid_of(pc).levels[l];
    Mat A = own.A && l > 0 ? own.A : own.smoothu->pc->mat;
    const bool transposes = l > 0 && A && own.restrct && own.restrct->rmap->N == A->rmap->N;
    levels.push_back({A, l > 0 ? own.interpolate : nullptr, l > 0 ? own.restrct : nullptr,
                      transposes, own.smoothd, own.smoothu, own.b, own.x});
  }
  return levels;
}

std::string obstacle_to_cycle(PC pc) {
  const PC_MG& multigrid = multigrid_of(pc);
  if (multigrid.nlevels < 2) return "there is only one level";
  bool is_one_v = multigrid.am == PC_MG_MULTIPLICATIVE && multigrid.cyclesperpcapply == 1;
  for (PetscInt l = 2; l < multigrid.nlevels; ++l) is_one_v &= multigrid.levels[l]->cycles == 1;
  if (!is_one_v) return "it is not a single V-cycle";
  if (multigrid.levels[0]->eventsmoothsolve) return "its levels are logged";
  PetscInt number = multigrid.nlevels;
  for (const Level& level : levels_of(pc)) {
    const std::string found = obstacle_in(level);
    --number;
    if (!found.empty()) return "on level " + std::to_string(number) + " " + found;
  }
  return "";
}

}  // namespace rowfold::petsc
