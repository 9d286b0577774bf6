#include "follower.hpp"

#include "objects.hpp"

#include <rowfold/pick.hpp>

#include <algorithm>
#include <memory>

namespace rowfold::petsc {
namespace {

constexpr const char* key = "rowfold";

void let_it_delete_its_follower(PetscContainer container) {
#if PETSC_VERSION_GE(3, 23, 0)
  check(PetscContainerSetCtxDestroy(container, [](auto follower) {
    delete *static_cast<Follower**>(static_cast<void*>(follower));
    return PetscErrorCode{};
  }));
#else
  check(PetscContainerSetUserDestroy(container, [](void* follower) {
    delete static_cast<Follower*>(follower);
    return PetscErrorCode{};
  }));
#endif
}

}  // namespace

Follower* Follower::find(Mat A) {
  PetscObject container = nullptr;
  check(PetscObjectQuery(as_object(A), key, &container));
  void* follower = nullptr;
  if (container) {
    check(PetscContainerGetPointer(reinterpret_cast<PetscContainer>(container), &follower));
  }
  return static_cast<Follower*>(follower);
}

Follower& Follower::of(Mat A) {
  if (Follower* known = find(A)) return *known;
  auto follower = std::make_unique<Follower>();
  PetscContainer container = nullptr;
  check(PetscContainerCreate(PETSC_COMM_SELF, &container));
  let_it_delete_its_follower(container);
  check(PetscContainerSetPointer(container, follower.get()));
  Follower& kept = *follower.release();
  check(PetscObjectCompose(as_object(A), key, as_object(container)));
  check(PetscContainerDestroy(&container));
  return kept;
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
  if (subject_.follow(A, *now)) return true;
  for (std::optional<Lane>& lane : lanes_) lane.reset();
  return true;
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
