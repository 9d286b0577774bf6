#include "stand_in.hpp"

#include "arrays.hpp"
#include "solves.hpp"

#include <petsc/private/kspimpl.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rowfold::petsc {
namespace {

constexpr double rounding = 1e4 * PETSC_MACHINE_EPSILON;

PetscErrorCode multiply_by_diagonal(Mat A, Vec x, Vec y) {
  return guarded([&] {
    Vec diagonal = nullptr;
    check(MatShellGetContext(A, static_cast<void*>(&diagonal)));
    check(VecPointwiseMult(y, diagonal, x));
  });
}

/// The step that turns `residual` and the update before into `update`, if there is one.
template <class Samples>
std::optional<detail::StepWeights> fit(const Samples& residual, const Samples& before,
                                       const Samples& update) {
  const auto dot = [](const Samples& u, const Samples& v) {
    return std::inner_product(u.begin(), u.end(), v.begin(), 0.0);
  };
  const double rr = dot(residual, residual), rb = dot(residual, before), bb = dot(before, before);
  const double ru = dot(residual, update), bu = dot(before, update);
  const double determinant = rr * bb - rb * rb;
  double momentum = determinant > 0 ? (rr * bu - rb * ru) / determinant : 0;
  if (std::abs(momentum) < rounding) momentum = 0;
  if (!(rr > 0)) return std::nullopt;
  const double weight = (ru - momentum * rb) / rr;
  for (std::size_t i = 0; i < update.size(); ++i) {
    const double error = weight * residual[i] + momentum * before[i] - update[i];
    if (!(std::abs(error) <= rounding * std::abs(weight))) return std::nullopt;
  }
  return detail::StepWeights{weight, momentum};
}

}  // namespace

StandIn::StandIn() {
  const auto size = static_cast<PetscInt>(eigenvalues_.size());
  check(VecCreateSeq(PETSC_COMM_SELF, size, diagonal_.receive()));
  Owned<Mat, MatDestroy> A;
  check(MatCreateShell(PETSC_COMM_SELF, size, size, size, size, diagonal_.get(), A.receive()));
  check(MatShellSetOperation(A.get(), MATOP_MULT,
                             reinterpret_cast<void (*)()>(multiply_by_diagonal)));
  check(KSPCreate(PETSC_COMM_SELF, solver_.receive()));
  KSP solver = solver_.get();
  check(KSPSetOperators(solver, A.get(), A.get()));
  check(PCSetType(solver->pc, PCNONE));
  check(KSPSetConvergenceTest(solver, KSPConvergedSkip, nullptr, nullptr));
  for (Vec* vector : {&solver->vec_rhs, &solver->vec_sol})
    check(VecDuplicate(diagonal_.get(), vector));
  check(VecSet(solver->vec_rhs, 1));
  check(KSPSetWorkVecs(solver, 4));
  solver->normtype = KSP_NORM_NONE;
  solver->pc_side = PC_LEFT;
}

void StandIn::spread_eigenvalues(double largest) {
  const WriteVector<> diagonal(diagonal_.get());
  for (std::size_t i = 0; i < eigenvalues_.size(); ++i) {
    const double share = (static_cast<double>(i) + 0.1) / static_cast<double>(eigenvalues_.size());
    diagonal.data()[i] = eigenvalues_[i] = largest * share;
  }
}

StandIn::Samples StandIn::run(KSP smoother, PetscInt steps) {
  KSP solver = solver_.get();
  check(VecSet(solver->vec_sol, 0));
  solver->max_it = steps;
  solver->reason = KSP_CONVERGED_ITERATING;
  solver->data = smoother->data;
  const PetscErrorCode code = stock_solve_of(smoother)(solver);
  solver->data = nullptr;
  check(code);
  Samples x{};
  std::copy_n(ReadVector<>(solver->vec_sol).data(), x.size(), x.begin());
  return x;
}

std::optional<detail::Steps> StandIn::steps_of(KSP smoother) {
  constexpr PetscInt most_steps = 32;
  if (smoother->max_it > most_steps || smoother->nwork > solver_->nwork) return std::nullopt;
  spread_eigenvalues(1);
  const double first_weight = run(smoother, 1)[0];
  if (!std::isnormal(first_weight)) return std::nullopt;
  spread_eigenvalues(1 / first_weight);  // Up to the middle of what the smoother damps.

  detail::Steps steps;
  Samples x{}, before{};
  for (PetscInt count = 1; count <= smoother->max_it; ++count) {
    const Samples next = run(smoother, count);
    Samples residual{}, update{};
    for (std::size_t i = 0; i < x.size(); ++i) {
      residual[i] = 1 - eigenvalues_[i] * x[i];
      update[i] = next[i] - x[i];
    }
    const auto step = fit(residual, before, update);
    if (!step) return std::nullopt;
    steps.push_back(*step);
    x = next;
    before = update;
  }
  // Or the weights depend on the matrix.
  if (std::abs(steps[0].weight / first_weight - 1) > rounding) return std::nullopt;
  return steps;
}

}  // namespace rowfold::petsc
