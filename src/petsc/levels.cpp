#include "levels.hpp"

#include "families.hpp"
#include "objects.hpp"
#include "operations.hpp"

#include <petsc/private/kspimpl.h>
#include <petsc/private/matimpl.h>
#include <petsc/private/pcmgimpl.h>

#include <algorithm>
#include <climits>

namespace rowfold::petsc {
namespace {

const PC_MG& multigrid_of(PC pc) {
  return *static_cast<const PC_MG*>(pc->data);
}

std::string obstacle_in(Mat A) {
  if (A == nullptr || !family_of(A) || is_blocked(A)) return "a matrix is not AIJ";
  if (!A->assembled) return "a matrix is not assembled";
  const Blocks blocks(A);
  for (Mat part : {A, blocks.own, blocks.coupling}) {
    if (part && !has_known_operations(part)) return "a matrix has operations of its own";
  }
  for (Mat part : {blocks.own, blocks.coupling}) {
    if (part && place_of(part) == Place::out_of_reach)
      return "a matrix is out of the plug-in's reach";
  }
  return A->rmap->n > INT_MAX ? "a matrix has 2^31 rows or more on one rank" : "";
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

bool lie_together(const std::vector<Level>& levels) {
  const bool on_gpu = runs_on_a_gpu(levels);
  for (Mat matrix : matrices_of(levels)) {
    const Blocks blocks(matrix);
    for (Mat part : {blocks.own, blocks.coupling}) {
      if (part && (place_of(part) == Place::gpu) != on_gpu) return false;
    }
  }
  return !on_gpu || std::all_of(levels.begin(), levels.end(), [](const Level& level) {
    if (level.P == nullptr) return lives_on_a_gpu(level.b) && lives_on_a_gpu(level.x);
    return level.before->nwork == 0 || lives_on_a_gpu(level.before->work[0]);
  });
}

}  // namespace

bool is_watched(KSP solver) {
#if PETSC_VERSION_GE(3, 22, 0)
  const bool tells_reason = solver->convergedreasonviewer != nullptr;
#else
  PetscBool tells_reason = PETSC_FALSE;
  check(PetscOptionsHasName(as_object(solver)->options, as_object(solver)->prefix,
                            "-ksp_converged_reason", &tells_reason));
#endif
  return tells_reason || solver->numbermonitors > 0 || solver->res_hist || solver->view ||
         solver->viewPre || solver->viewSol || solver->viewRhs || solver->viewMat ||
         solver->viewFinalRes || solver->viewRate;
}

Blocks::Blocks(Mat A) : whole(A), own(A) {
  if (!is_parallel(A)) return;
  check(MatMPIAIJGetSeqAIJ(A, &own, &coupling, &ghosts));
  ghost_count = coupling->cmap->n;
}

std::vector<Mat> matrices_of(const std::vector<Level>& levels) {
  std::vector<Mat> matrices;
  for (const Level& level : levels) {
    if (level.P == nullptr) break;
    matrices.insert(matrices.end(), {level.A, level.P});
    if (level.R != level.P) matrices.push_back(level.R);
  }
  return matrices;
}

bool runs_on_a_gpu(const std::vector<Level>& levels) {
  return place_of(Blocks(levels.front().A).own) == Place::gpu;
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
  const std::vector<Level> levels = levels_of(pc);
  for (const Level& level : levels) {
    const std::string found = obstacle_in(level);
    --number;
    if (!found.empty()) return "on level " + std::to_string(number) + " " + found;
  }
  return lie_together(levels) ? "" : "some of its parts are on a GPU, and some are not";
}

}  // namespace rowfold::petsc
