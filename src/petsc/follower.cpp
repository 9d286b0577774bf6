#include "follower.hpp"

#include "objects.hpp"

#include <rowfold/pick.hpp>

#include <algorithm>
#include <memory>

namespace rowfold::petsc {
namespace {

constexpr const char* key = "rowfold";

}  // namespace

Follower* Follower::find(Mat A) {
  return attached<Follower>(A, key);
}

Follower& Follower::of(Mat A) {
  Follower* known = find(A);
  return known ? *known : attach(A, key, std::make_unique<Follower>());
}

void Follower::dismiss(Mat A) {
  check(PetscObjectCompose(as_object(A), key, nullptr));
}

/// The way to a kernel takes a tenth of a microsecond, which a race must not be seen to lose.
bool Follower::is_too_small(const Rows& A) const {
  return A.nnz() < (settings_.wait ? 3000 : 20000) && settings_.kernel.empty();
}

bool Follower::follow(Mat A) {
  const std::optional<Rows> now = Subject::rows_of(A);
  if (!now || is_too_small(*now)) return false;
  follow(A, *now);
  return true;
}

void Follower::follow(Mat A, const Rows& now) {
  if (subject_.follow(A, now)) return;
  for (std::optional<Lane>& lane : lanes_) lane.reset();
}

Digest Follower::digest(Mat A) {
  follow(A, Subject::rows_of(A).value());
  return subject_.digest();
}

bool Follower::serve(Mat A, const Product& product) {
  if (!follow(A)) return false;
  std::optional<Lane>& lane = lanes_[2 * product.is_dense + product.direction];
  (lane ? *lane : lane.emplace(subject_, settings_)).serve(product);
  return true;
}

std::string Follower::describe(Mat A) {
  if (!Subject::rows_of(A) || !kokkos_runs()) return "left to PETSc";
  if (!follow(A)) return "left to PETSc, since it is small";
  if (subject_.is_mostly_empty()) return "left to PETSc, since most rows are empty";
  for (const std::optional<Lane>& lane : lanes_) {
    if (const auto words = lane ? lane->describe() : std::nullopt) return *words;
  }
  const auto has_lost = [](const auto& lane) { return lane && lane->has_lost_to_petsc(); };
  if (std::any_of(lanes_.begin(), lanes_.end(), has_lost)) {
    return "left to PETSc, which has been faster so far";
  }
  Options options;
  options.kernel = settings_.kernel;
  options.pack = !options.kernel.empty();
  const Decision decision = pick(Kokkos::DefaultHostExecutionSpace(), subject_.rows(), options);
  return "will use " + decision.kernel + " once that pays: " + decision.reason;
}

}  // namespace rowfold::petsc
