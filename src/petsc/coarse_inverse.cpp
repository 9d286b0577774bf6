#include "coarse_inverse.hpp"

#include "objects.hpp"
#include "ranks.hpp"

#include <petsc/private/kspimpl.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>

namespace rowfold::petsc {
namespace {

using Numbers = std::vector<PetscScalar>;

/// `operation(from, to)`, through the level's own vectors.
template <class Operation>
Numbers result_of(const Level& level, const Numbers& given, Operation operation) {
  std::copy(given.begin(), given.end(), WriteVector<>(level.b).data());
  check(operation(level.b, level.x));
  const ReadVector<> result(level.x);
  return {result.data(), result.data() + given.size()};
}

Numbers solution(const Level& level, const Numbers& b) {
  return result_of(level, b, [&](Vec from, Vec to) { return KSPSolve(level.before, from, to); });
}

}  // namespace

bool CoarseInverse::renew(const Level& coarsest, std::int64_t cycles, PetscInt most_rows) {
  MPI_Comm comm = PetscObjectComm(as_object(coarsest.b));
  const PetscInt own = coarsest.b->map->n, all = coarsest.b->map->N;
  const bool was_known = is_known_;
  if (!everywhere(comm, all <= most_rows && (own == 0 || own == all) &&
                            has_type(coarsest.before, {KSPPREONLY}) &&
                            !is_watched(coarsest.before))) {
    *this = {};
    return was_known;
  }
  probe_.resize(own);
  if (!everywhere(comm, is_tried_ && solution(coarsest, probe_) == response_) && is_tried_) {
    is_tried_ = is_known_ = false;
    changed_at_ = cycles;
  }
  // Each row takes a solve, so a larger level must first have lasted for as many cycles.
  constexpr std::int64_t cheap_rows = 64;
  if (is_tried_ || all > cheap_rows + cycles - changed_at_) return was_known != is_known_;
  learn(coarsest);
  return true;
}

/// The probe has a solution even if the level is singular. The huge elements that the inverse then
/// has would round it away, as those of any ill-conditioned level would.
void CoarseInverse::learn(const Level& coarsest) {
  const std::size_t own = probe_.size();
  for (std::size_t i = 0; i < own; ++i) probe_[i] = std::sin(static_cast<double>(i * i + 1));
  probe_ = result_of(coarsest, probe_, [&](Vec x, Vec y) { return MatMult(coarsest.A, x, y); });
  response_ = solution(coarsest, probe_);

  elements_.resize(own * own);
  for (std::size_t j = 0; j < static_cast<std::size_t>(coarsest.b->map->N); ++j) {
    Numbers unit(own);
    if (own > 0) unit[j] = 1;
    const Numbers column = solution(coarsest, unit);
    for (std::size_t i = 0; i < own; ++i) elements_[i * own + j] = column[i];
  }
  const double tolerance = std::pow(PETSC_MACHINE_EPSILON, 0.7);
  bool agrees = true;
  for (std::size_t i = 0; i < own; ++i) {
    const PetscScalar found =
        std::inner_product(probe_.begin(), probe_.end(), &elements_[i * own], PetscScalar{0});
    agrees &= std::abs(found - response_[i]) <= tolerance;
  }
  is_tried_ = true;
  is_known_ = everywhere(PetscObjectComm(as_object(coarsest.b)), agrees);
}

}  // namespace rowfold::petsc
