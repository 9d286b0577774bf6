// Only what is named here counts as closed. A part that is not known can cost speed, and no more.
#include "solves.hpp"

#include "objects.hpp"
#include "operations.hpp"

#include <petsc/private/kspimpl.h>
#include <petsc/private/matimpl.h>
#include <petsc/private/pcmgimpl.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>
#include <utility>
#include <vector>

namespace rowfold::petsc {
namespace {

using AnyFunction = void (*)();

constexpr std::array methods{KSPCG,        KSPGMRES,      KSPFGMRES, KSPLGMRES, KSPGCR,
                             KSPBCGS,      KSPBCGSL,      KSPBICG,   KSPCGS,    KSPTFQMR,
                             KSPMINRES,    KSPCR,         KSPSYMMLQ, KSPPIPECG, KSPLSQR,
                             KSPCHEBYSHEV, KSPRICHARDSON, KSPPREONLY};

// A solver keeps PETSc's own functions under these names.
constexpr const char *stock_set_up = "rowfold_set_up", *stock_solve = "rowfold_solve",
                     *stock_modify = "rowfold_modify";

template <class Function = OnSolver>
Function kept(KSP solver, const char* name) {
  Function function = nullptr;
  check(PetscObjectQueryFunction(as_object(solver), name, &function));
  return function;
}

struct Solve {
  KSP solver;
  std::optional<std::uint64_t> number = {};  ///< Worked out when it is first asked for.
};

/// The outermost comes first.
thread_local std::vector<Solve> running;

PetscErrorCode solve(KSP solver) {
  return guarded([&] {
    const OnSolver stock = kept(solver, stock_solve);
    running.push_back({solver});
    struct Ending {
      ~Ending() { running.pop_back(); }
    } const ending;
    check(stock(solver));
  });
}

/// Some methods choose their `solve` only here.
PetscErrorCode set_up(KSP solver) {
  return guarded([&] {
    if (solver->pc) adopt_late(solver->pc->mat);
    if (const OnSolver stock = kept(solver, stock_set_up)) check(stock(solver));
    if (solver->ops->solve == solve) return;
    check(PetscObjectComposeFunction(as_object(solver), stock_solve, solver->ops->solve));
    solver->ops->solve = solve;
  });
}

/// A flexible method does not tell whether it was given a routine that modifies its preconditioner.
PetscErrorCode set_modifier(KSP solver, AnyFunction modify, void* context, AnyFunction destroy) {
  return guarded([&] {
    check(kept<decltype(&set_modifier)>(solver, stock_modify)(solver, modify, context, destroy));
    solver->ops->setup = kept(solver, stock_set_up);
  });
}

void watch(KSP solver) {
  PetscObject object = as_object(solver);
  check(PetscObjectComposeFunction(object, stock_set_up, solver->ops->setup));
  solver->ops->setup = set_up;
  for (const char* name :
       {"KSPFGMRESSetModifyPC_C", "KSPGCRSetModifyPC_C", "KSPFlexibleSetModifyPC_C"}) {
    if (const OnSolver stock = kept(solver, name)) {
      check(PetscObjectComposeFunction(object, stock_modify, stock));
      check(PetscObjectComposeFunction(object, name, set_modifier));
    }
  }
}

/// PETSc does not tell a creator which method it is called for, so each has its own.
template <std::size_t index>
void watch_method() {
  static OnSolver stock_create = nullptr;
  const OnSolver create = [](KSP solver) {
    return guarded([&] {
      check(stock_create(solver));
      watch(solver);
    });
  };
  replace_creator(KSPList, methods[index], create, stock_create);
}

template <std::size_t... indices>
void watch_methods(std::index_sequence<indices...>) {
  (watch_method<indices>(), ...);
}

template <class Function, class... Known>
bool is_one_of(Function function, Known... known) {
  return ((reinterpret_cast<AnyFunction>(function) == reinterpret_cast<AnyFunction>(known)) || ...);
}

bool is_closed(KSP solver);

bool is_closed(Mat A) {
  if (A == nullptr) return true;
  for (MatNullSpace space : {A->nullsp, A->transnullsp}) {
    if (space != nullptr && space->remove != nullptr) return false;
  }
  return has_known_operations(A);
}

bool is_closed(const PC_MG_Levels* level) {
  return is_one_of(level->residual, PCMGResidualDefault, AnyFunction{}) &&
         is_one_of(level->residualtranspose, PCMGResidualTransposeDefault, AnyFunction{}) &&
         level->cr == nullptr && is_closed(level->A) && is_closed(level->interpolate) &&
         is_closed(level->restrct) && is_closed(level->smoothd) && is_closed(level->smoothu);
}

template <class Part>
bool are_closed(Part* parts, PetscInt count) {
  return std::all_of(parts, parts + count, [](Part part) { return is_closed(part); });
}

bool is_closed(PC pc) {
  if (!is_closed(pc->mat) || !is_closed(pc->pmat)) return false;
  if (has_type(pc, {PCNONE, PCJACOBI, PCPBJACOBI, PCVPBJACOBI, PCSOR, PCILU, PCICC, PCLU,
                    PCCHOLESKY, PCSVD, PCHYPRE})) {
    return true;
  }
  if (!pc->setupcalled) return false;  // Its parts are not known yet.
  if (has_type(pc, {PCMG, PCGAMG})) {
    const auto* cycle = static_cast<const PC_MG*>(pc->data);
    return are_closed(cycle->levels, cycle->nlevels);
  }
  if (has_type(pc, {PCKSP, PCREDUNDANT})) {
    KSP inner = nullptr;
    check((has_type(pc, {PCKSP}) ? PCKSPGetKSP : PCRedundantGetKSP)(pc, &inner));
    return is_closed(inner);
  }
  if (!has_type(pc, {PCBJACOBI, PCASM})) return false;
  PetscInt count = 0;
  KSP* blocks = nullptr;
  check(
      (has_type(pc, {PCASM}) ? PCASMGetSubKSP : PCBJacobiGetSubKSP)(pc, &count, nullptr, &blocks));
  return are_closed(blocks, count);
}

bool has_own_callback(KSP solver) {
  const auto is_stock = [](auto monitor) {
    return is_one_of(monitor, KSPMonitorResidual, KSPMonitorTrueResidual);
  };
  PetscErrorCode (*orthogonalize)(KSP, PetscInt) = KSPGMRESClassicalGramSchmidtOrthogonalization;
  if (kept(solver, "KSPGMRESGetOrthogonalization_C")) {
    check(KSPGMRESGetOrthogonalization(solver, &orthogonalize));
  }
  return !std::all_of(solver->monitor, solver->monitor + solver->numbermonitors, is_stock) ||
         !is_one_of(solver->converged, KSPConvergedDefault, KSPConvergedSkip,
                    KSPLSQRConvergedDefault) ||
         !is_one_of(orthogonalize, KSPGMRESClassicalGramSchmidtOrthogonalization,
                    KSPGMRESModifiedGramSchmidtOrthogonalization);
}

bool iterates_closed(KSP solver) {
  return solver->ops->setup == set_up && !has_own_callback(solver) && solver->pc &&
         is_closed(solver->pc);
}

/// Of an inner solver, whose calls before and after the iterations count too. Every SNES has such
/// calls, and with `dscalefix` they scale the matrix.
bool is_closed(KSP solver) {
  return solver == nullptr || (!solver->presolve && !solver->postsolve && !solver->dscalefix &&
                               solver->numberreasonviews == 0 && iterates_closed(solver));
}

}  // namespace

void watch_solves() {
  check(KSPInitializePackage());
  watch_methods(std::make_index_sequence<methods.size()>());
}

OnSolver stock_solve_of(KSP solver) {
  return kept(solver, stock_solve);
}

bool all_running(bool (*holds)(KSP)) {
  return std::all_of(running.begin(), running.end(),
                     [&](const Solve& each) { return holds(each.solver); });
}

std::uint64_t closed_solve() {
  static std::atomic<std::uint64_t> count{0};
  for (Solve& each : running) {
    if (!each.number) each.number = iterates_closed(each.solver) ? ++count : 0;
    if (*each.number != 0) return *each.number;
  }
  return 0;
}

}  // namespace rowfold::petsc
