#include "follower.hpp"

#include "objects.hpp"

#include <rowfold/pick.hpp>

#include <algorithm>
#include <memory>

namespace rowfold::petsc {
namespace {

constexpr const char* follower_key = "rowfold";

}  // namespace

Follower* Follower::find(Mat A) {
  return attached<Follower>(A, follower_key);
}

Follower& Follower::of(Mat A) {
  Follower* known = find(A);
  return known ? *known : attach(A, follower_key, std::make_unique<Follower>());
}

void Follower::dismiss(Mat A) {
  check(PetscObjectCompose(as_object(A), follower_key, nullptr));
}

/// aijkokkos hands its new values out without noting, as its own product does, that a transpose
/// which it keeps is out of date.
bool Follower::awaits_petsc(Mat A) const {
  return as_object(A)->state != seen_by_petsc_ && has_type(A, {MATSEQAIJKOKKOS});
}

Subject& Follower::follow(Mat A, Place place) {
  if (!subject_.follow(A, place)) {
    for (std::optional<Lane>& lane : lanes_) lane.reset();
  }
  return subject_;
}

/// The way to a kernel takes a tenth of a microsecond, or for BAIJ a third, which a race must not
/// be seen to lose.
std::int64_t Follower::least_entries() const {
  if (!settings_.kernel.empty()) return 0;
  if (subject_.on_gpu()) return 1;
  return settings_.wait ? 3000 : subject_.side() > 1 ? 80000 : 20000;
}

const char* Follower::obstacle(Mat A) {
  const Place place = place_of(A);
  if (place == Place::out_of_reach) return "the plug-in cannot reach its rows";
  return follow(A, place).entries() < least_entries() ? "it is small" : nullptr;
}

bool Follower::serve(Mat A, const Product& product) {
  if (awaits_petsc(A)) {
    product.leave_to_petsc();
    seen_by_petsc_ = as_object(A)->state;
    return true;
  }
  if (obstacle(A) != nullptr || (subject_.on_gpu() && !product.can_run_on_a_gpu())) return false;
  std::optional<Lane>& lane = lanes_[2 * product.is_dense + product.direction];
  (lane ? *lane : lane.emplace(subject_, settings_)).serve(product);
  return true;
}

std::optional<std::string> Follower::describe_lanes() const {
  for (const std::optional<Lane>& lane : lanes_) {
    if (auto words = lane ? lane->describe() : std::nullopt) return words;
  }
  return std::nullopt;
}

std::string Follower::describe(Mat A) {
  if (const char* found = awaits_petsc(A) ? nullptr : obstacle(A))
    return std::string("left to PETSc, since ") + found;
  if (!kokkos_runs()) return "left to PETSc, since Kokkos cannot run";
  if (const auto words = describe_lanes()) return *words;
  if (awaits_petsc(A)) return "left to PETSc for the first product with new values";
  if (subject_.is_mostly_empty()) return "left to PETSc, since most rows are empty";
  const auto has_lost = [](const auto& lane) { return lane && lane->has_lost_to_petsc(); };
  if (std::any_of(lanes_.begin(), lanes_.end(), has_lost)) {
    return "left to PETSc, which has been faster so far";
  }
  if (subject_.side() > 1) return "left to PETSc until a copy of its blocks may pay";
  Options options;
  options.kernel = settings_.kernel;
  options.pack = !options.kernel.empty();
  const Decision decision = on_space(
      subject_.on_gpu(), [&](const auto& exec) { return pick(exec, subject_.rows(), options); });
  return "will use " + decision.kernel + " once that pays: " + decision.reason;
}

}  // namespace rowfold::petsc
