#include "cycles.hpp"

#include "cycle_copy.hpp"
#include "families.hpp"
#include "follower.hpp"
#include "levels.hpp"
#include "objects.hpp"
#include "race.hpp"
#include "solves.hpp"

#include <petsc/private/kspimpl.h>
#include <petsc/private/matimpl.h>
#include <petsc/private/pcimpl.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace rowfold::petsc {
namespace {

constexpr const char* key = "rowfold_cycle";

/// PETSc's own functions.
PetscErrorCode (*stock_create_mg)(PC), (*stock_create_gamg)(PC);
_PCOps stock_mg, stock_gamg;

thread_local int stock_laps = 0;

/// A rounded cycle is not quite linear. A method that recurs on the preconditioned operator, as
/// GMRES does, would report residuals below about 1e-7 that it has not reached.
bool bears_rounding(KSP solver) {
  return has_type(solver, {KSPCG, KSPFGMRES, KSPGCR, KSPRICHARDSON, KSPPREONLY}) ||
         (solver->rtol >= 1e-5 && solver->guess_zero);
}

/// Rows plus entries, on this rank.
double items_of(Mat A) {
  return static_cast<double>(A->rmap->n) + entries_of(A);
}

/// What PETSc's cycle is thought to take on a GPU.
double gpu_cycle_seconds(const std::vector<Level>& levels) {
  double seconds = 0;
  for (std::size_t l = 0; l + 1 < levels.size(); ++l) {
    const Level& level = levels[l];
    const auto steps = static_cast<double>(level.before->max_it + level.after->max_it);
    // A step's work on vectors counts as six items a row.
    seconds += steps * gpu_product_seconds(items_of(level.A) + 6.0 * level.A->rmap->n) +
               2 * gpu_product_seconds(items_of(level.P));
  }
  return seconds;
}

/// The two cycles send different messages, so all ranks must make the same choices. Their races do,
/// since all get the same clock, prices, funds and stretches.
class Contest final : private Ways {
 public:
  explicit Contest(PC pc) : pc_(pc), race_(*this, funds_, of_cycles) {}

  void apply(Vec b, Vec x) {
    b_ = b;
    x_ = x;
    // A vote is a global wait, so votes get rarer while they are lost.
    if (++skipped_votes_ <= std::min<std::int64_t>(lost_votes_ / 4, 64)) return multiply(stock);
    skipped_votes_ = 0;
    const auto [restarts, awaits_petsc] = vote();
    lost_votes_ = obstacle_.empty() ? 0 : lost_votes_ + 1;
    const double before = funds_;
    if (restarts) race_.restart();
    if (!obstacle_.empty() || awaits_petsc) {
      multiply(stock);
    } else if (settings_.wait) {
      multiply(way_without_a_race());
    } else {
      race_.run(stretch_);
    }
    shared_funds += funds_ - before;
  }

  std::string describe() const {
    if (!copies(latest_) || !copy(latest_)) {
      return "PETSc runs the cycle, on rowfold's products, since " +
             (obstacle_.empty() ? hindrance_ : obstacle_);
    }
    return std::string("runs the cycle in ") + (single_ ? "single" : "full") + " precision, on " +
           (latest_ == packed ? "compressed" : "quickly made") + " plans of " +
           std::to_string(copy(latest_)->bytes()) + " bytes" +
           (wants_single_ && !single_ ? "; in single precision this method could stop too soon"
                                      : "");
  }

 private:
  MPI_Comm comm() const { return PetscObjectComm(as_object(pc_)); }

  std::string find_obstacle(std::uint64_t solve) const {
    if (!settings_.kernel.empty()) return "a kernel is named";
    if (settings_.audits) return "ROWFOLD_CHECK checks each product";
    if (!Kokkos::is_initialized() && !detail::kokkos_can_start())
      return "Kokkos has been finalized";
    std::string found = obstacle_to_cycle(pc_);
    return found.empty() && solve == 0 ? "the program's own code can run during the solve" : found;
  }

  /// At the start of a solve. True if PETSc must be first to multiply by new values, for the reason
  /// that Follower gives.
  bool survey_levels() {
    const std::vector<Level> levels = levels_of(pc_);
    gpu_seconds_ = runs_on_a_gpu(levels) ? gpu_cycle_seconds(levels) : 0;
    std::vector<PetscInt64> states;
    for (Mat matrix : matrices_of(levels)) {
      const Blocks blocks(matrix);
      for (Mat block : {blocks.own, blocks.coupling}) {
        if (block && has_type(block, {MATSEQAIJKOKKOS}))
          states.insert(states.end(), {as_object(block)->id, as_object(block)->state});
      }
    }
    return std::exchange(kokkos_states_, states) != states;
  }

  struct Outcome {
    bool restarts;  ///< The copies are of no more use.
    bool awaits_petsc;
  };

  /// Has the ranks agree on an obstacle, the stretch, the precision, the funds and the estimate.
  Outcome vote() {
    const std::uint64_t solve = closed_solve();
    const bool same_solve = std::exchange(solve_, solve) == solve && solve != 0;
    const bool same_pattern =
        std::exchange(pattern_state_, pc_->matnonzerostate) == pc_->matnonzerostate;
    if (!same_solve) obstacle_ = find_obstacle(solve);
    const bool has_news = !same_solve && obstacle_.empty() && survey_levels();
    if (obstacle_.empty() && gpu_seconds_ > 0 && !(lives_on_a_gpu(b_) && lives_on_a_gpu(x_)))
      obstacle_ = "its matrices are on a GPU, and its vectors are not";
    const bool rounds = wants_single_ && all_running(bears_rounding);
    std::array least{
        double(obstacle_.empty()), double(same_solve), double(same_pattern), double(rounds),
        double(!has_news),         shared_funds,       -gpu_seconds_};
    MPI_Allreduce(MPI_IN_PLACE, least.data(), least.size(), MPI_DOUBLE, MPI_MIN, comm());
    const auto [all_can, all_in_same_solve, all_with_same_pattern, all_round, all_settled,
                least_funds, minus_seconds] = least;
    if (all_can == 0 && obstacle_.empty()) obstacle_ = "another rank cannot";
    if (all_in_same_solve == 0) ++stretch_;
    funds_ = least_funds;
    gpu_seconds_ = -minus_seconds;
    const bool was_single = all_can != 0 ? std::exchange(single_, all_round != 0) : single_;
    if (was_single != single_) ++stretch_;
    return {all_with_same_pattern == 0 || was_single != single_, all_settled == 0};
  }

  Way way_without_a_race() {
    if (++cycles_ <= settings_.wait) return stock;
    if (std::exchange(checked_in_, stretch_) != stretch_ && !renew(packed)) set_up(packed);
    return copy(packed) ? packed : stock;
  }

  double now() override {
    MPI_Barrier(comm());
    double time = MPI_Wtime();
    MPI_Bcast(&time, 1, MPI_DOUBLE, 0, comm());
    return time;
  }

  /// The shares are those of an H100's geometric means.
  std::optional<double> estimate(Way way) override {
    if (gpu_seconds_ == 0) return std::nullopt;
    return gpu_seconds_ * (way == packed ? 0.5 : way == copied ? 0.6 : 1);
  }

  /// The host's nanoseconds for each row and entry were measured on one EPYC core.
  double price(Way way) override {
    if (!copies(way)) return never;
    if (gpu_seconds_ > 0) return gpu_seconds_ * (way == packed ? 30 : 12);
    double items = 0;
    for (const Level& level : levels_of(pc_)) {
      for (Mat matrix : {level.A, level.P, way == packed ? level.R : nullptr}) {
        if (matrix != nullptr) items += items_of(matrix);
      }
    }
    const double to_copy = single_ ? 7 : 5;
    double seconds = price_of_starting() + 1e-3 + 1e-9 * (way == packed ? 20 : to_copy) * items;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, comm());
    return seconds;
  }

  bool set_up(Way way) override {
    copy(way).reset();
    if (!attempt([&] { copy(way) = CycleCopy::of(pc_, single_, way == copied); })) return false;
    hindrance_ = "its own would not be faster, with the upkeep of a copy";
    return true;
  }

  bool renew(Way way) override {
    return copy(way) && attempt([&] { copy(way)->renew(); });
  }

  template <class Work>
  bool attempt(Work work) try {
    work();
    return true;
  } catch (const Refusal& refusal) {
    hindrance_ = refusal.cause;
    return false;
  }

  void drop(Way way) override {
    if (copies(way)) copy(way).reset();
  }

  void multiply(Way way) override {
    const bool has_copy = obstacle_.empty() && (copy(copied) || copy(packed));
    const int is_a_lap = way == stock && has_copy && race_.is_timing() ? 1 : 0;
    if (is_a_lap == 0) latest_ = way;
    if (copies(way)) return copy(way)->apply(b_, x_);
    stock_laps += is_a_lap;
    const PetscErrorCode code = stock_mg.apply(pc_, b_, x_);
    stock_laps -= is_a_lap;
    check(code);
  }

  std::unique_ptr<CycleCopy>& copy(Way way) const { return copies_[way - copied]; }

  PC pc_;
  Settings settings_ = Settings::read();
  bool wants_single_ = is_set("-rowfold_single_precision"), single_ = false;
  double funds_ = 0;
  Race race_;
  mutable std::array<std::unique_ptr<CycleCopy>, 2> copies_;
  Vec b_ = nullptr, x_ = nullptr;  ///< During `apply`.
  std::uint64_t solve_ = 0, stretch_ = 0;
  PetscObjectState pattern_state_ = -1;
  double gpu_seconds_ = 0;  ///< What PETSc's cycle is thought to take. Zero on the host.
  std::vector<PetscInt64> kokkos_states_;
  std::int64_t lost_votes_ = 0, skipped_votes_ = 0;
  Way latest_ = stock;  ///< Laps of PETSc's cycle aside.
  /// What rules rowfold's cycle out in this solve, and what else has held it back.
  std::string obstacle_, hindrance_ = "a copy would not have paid yet";

  // Without a race.
  std::int64_t cycles_ = 0;
  std::uint64_t checked_in_ = 0;
};

PetscErrorCode apply(PC pc, Vec b, Vec x) {
  return guarded([&] {
    Contest* contest = attached<Contest>(pc, key);
    (contest ? *contest : attach(pc, key, std::make_unique<Contest>(pc))).apply(b, x);
  });
}

PetscErrorCode view(PC pc, PetscViewer viewer) {
  return guarded([&] {
    check(stock_mg.view(pc, viewer));
    if (!has_type(viewer, {PETSCVIEWERASCII})) return;
    const Contest* contest = attached<Contest>(pc, key);
    const std::string words =
        contest ? contest->describe() : "the cycle has not run, or only within Richardson's method";
    check(PetscViewerASCIIPrintf(viewer, "rowfold: %s\n", words.c_str()));
  });
}

/// `reset` or `destroy`, which also free the copies.
template <const _PCOps* stock, auto operation>
PetscErrorCode release(PC pc) {
  return guarded([&] {
    check(PetscObjectCompose(as_object(pc), key, nullptr));
    check((stock->*operation)(pc));
  });
}

template <const _PCOps* stock>
void release_with(PC pc) {
  pc->ops->reset = release<stock, &_PCOps::reset>;
  pc->ops->destroy = release<stock, &_PCOps::destroy>;
}

/// GAMG's set-up takes as long as several solves, and rowfold's may take a little of that.
PetscErrorCode coarsen(PC pc) {
  return guarded([&] {
    const double start = MPI_Wtime();
    check(stock_gamg.setup(pc));
    shared_funds += share_of_set_up * (MPI_Wtime() - start);
  });
}

PetscErrorCode create_mg(PC pc) {
  return guarded([&] {
    check(stock_create_mg(pc));
    stock_mg = *pc->ops;
    release_with<&stock_mg>(pc);
    if (!is_set("-rowfold")) return;
    pc->ops->apply = apply;
    pc->ops->view = view;
  });
}

/// PETSc makes it a PCMG first.
PetscErrorCode create_gamg(PC pc) {
  return guarded([&] {
    check(stock_create_gamg(pc));
    stock_gamg = *pc->ops;
    release_with<&stock_gamg>(pc);
    pc->ops->setup = coarsen;
  });
}

}  // namespace

void watch_cycles() {
  check(PCInitializePackage());
  replace_creator(PCList, PCMG, &create_mg, stock_create_mg);
  replace_creator(PCList, PCGAMG, &create_gamg, stock_create_gamg);
}

bool times_a_stock_cycle() {
  return stock_laps > 0;
}

}  // namespace rowfold::petsc
