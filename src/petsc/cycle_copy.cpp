#include "cycle_copy.hpp"

#include "coarse_inverse.hpp"
#include "fingerprint.hpp"
#include "level_kernels.hpp"
#include "parallel_plan.hpp"
#include "race.hpp"
#include "stand_in.hpp"

#include <rowfold/detail/multigrid/scaling.hpp>

#include <petsc/private/kspimpl.h>
#include <petsc/private/matimpl.h>

#include <type_traits>
#include <utility>
#include <vector>

namespace rowfold::petsc {
namespace {

/// A hundred calls repay compressed diagonals, but no sorted slices. Eighty repay neither a stored
/// transpose nor the search for symmetric blocks.
Options options_for(Mat A, bool quickly) {
  const bool may_be_a_stencil = A->rmap->N == A->cmap->N && A->rmap->bs == 1;
  Options options;
  options.compress = true;
  options.expected_calls = !quickly ? expected_calls : may_be_a_stencil ? 100 : 80;
  return options;
}

template <class Loan>
auto elements_of(const Loan& loan) {
  return detail::Strided<std::remove_pointer_t<decltype(loan.data())>>{loan.data(), 0,
                                                                       sizeof(PetscScalar)};
}

template <class Exec, class T>
class TypedCopy final : public CycleCopy {
  using Plan = ParallelPlan<Exec, T>;

  struct Cycle : detail::ScaledCycle<Exec, PetscScalar, T, Plan> {
    using detail::ScaledCycle<Exec, PetscScalar, T, Plan>::ScaledCycle;
    detail::Numbers<Exec, PetscScalar> coarse_inverse;
  };

 public:
  TypedCopy(PC pc, bool quickly) : pc_(pc), quickly_(quickly), levels_(levels_of(pc)) {
    on_each_rank(comm(), [&] {
      taken_ = Fingerprint(levels_);
      std::vector<std::int64_t> rows;
      for (const Level& level : levels_) rows.push_back(level.A->rmap->n);
      cycle_ = detail::UntilFinalize<Cycle>(new Cycle(exec(), rows));
      for (std::size_t l = 0; l + 1 < levels_.size(); ++l) {
        if (levels_[l].R != levels_[l].P) cycle_->levels[l].R.emplace();
        cycle_->levels[l].restriction_mode = levels_[l].transposes_R ? "T" : "N";
      }
    });
    for (const Part& part : parts()) part.plan.connect(part.A, part.modes);
    on_each_rank(comm(), [&] {
      for (const Part& part : parts()) part.plan.allocate(exec(), part.A);
    });
    take_matrices();
    take_solvers();
  }

  void renew() override {
    levels_ = levels_of(pc_);
    Fingerprint before;
    on_each_rank(comm(), [&] { before = std::exchange(taken_, Fingerprint(levels_)); });
    if (!everywhere(comm(), taken_.pattern == before.pattern)) throw Refusal{"its pattern is new"};
    if (!everywhere(comm(), taken_.values == before.values)) take_matrices();
    take_solvers();
  }

  void apply(Vec b, Vec x) override {
    const Exec instance = exec();
    cycle_->apply(
        instance, elements_of(ReadVector<Exec>(b)), elements_of(WriteVector<Exec>(x)),
        [&](const auto& coarse_b, const auto& coarse_x) {
          solve_coarsest(instance, coarse_b, coarse_x);
        },
        [&](double* largest) { share(instance, largest); });
    ++cycles_;
    log_flops(is_gpu<Exec>, flops_);
  }

  std::size_t bytes() const override { return cycle_ ? cycle_->extra_bytes() : 0; }

 private:
  /// A matrix of the cycle, and what its plan must know.
  struct Part {
    Plan& plan;
    Blocks A;
    detail::Scale left, right;
    PetscInt products_per_cycle;
    typename Plan::Modes modes;
  };

  static Exec exec() {
    if constexpr (is_gpu<Exec>) {
      return gpu_instance();
    } else {
      return Exec();
    }
  }

  MPI_Comm comm() const { return PetscObjectComm(as_object(pc_)); }

  std::vector<Part> parts() const {
    std::vector<Part> all;
    for (std::size_t l = 0; l + 1 < levels_.size(); ++l) {
      const Level& given = levels_[l];
      typename Cycle::Level& level = cycle_->levels[l];
      const detail::Scale fine = cycle_->S(l), coarse = cycle_->S(l + 1);
      const PetscInt products = given.before->max_it + given.after->max_it;
      all.push_back({level.A, Blocks(given.A), fine, fine, products, {"N"}});
      all.push_back({level.P, Blocks(given.P), fine.inverse(), coarse, level.R ? 1 : 2, {"N"}});
      if (!level.R) {
        all.back().modes.push_back("T");
      } else if (given.transposes_R) {
        all.push_back({*level.R, Blocks(given.R), fine.inverse(), coarse, 1, {"T"}});
      } else {
        all.push_back({*level.R, Blocks(given.R), coarse, fine.inverse(), 1, {"N"}});
      }
    }
    return all;
  }

  void take_exponents() {
    for (std::size_t l = 0; l + 1 < levels_.size(); ++l) {
      Mat own = Blocks(levels_[l].A).own;
      detail::find_exponents(exec(), detail::reference_to(Follower::subject_of(own).rows()),
                             detail::array_of(cycle_->exponents[l]));
    }
    const Level& coarsest = levels_.back();
    check(MatGetDiagonal(coarsest.A, coarsest.x));
    const auto& exponents = cycle_->exponents.back();
    detail::for_each_index(label, exec(), exponents.size(),
                           ExponentsOf{ReadVector<Exec>(coarsest.x).data(), exponents.data()});
  }

  void take_matrices() {
    if (Cycle::narrows) take_exponents();
    for (const Part& part : parts()) part.plan.communicate(part.right);
    flops_ = 0;
    on_each_rank(comm(), [&] {
      for (const Part& part : parts()) {
        part.plan.take(exec(), part.A, part.left, part.right, options_for(part.A.whole, quickly_),
                       part.modes);
        flops_ += 2 * static_cast<double>(part.products_per_cycle) * entries_of(part.A.whole);
      }
    });
  }

  /// A program can change them at any time, so each solve takes them again.
  void take_solvers() {
    bool fit = true;
    for (std::size_t l = 0; l + 1 < levels_.size(); ++l) {
      const Level& given = levels_[l];
      typename Cycle::Level& level = cycle_->levels[l];
      fit &= take_smoother(given.before, l, level.before, /*is_first=*/true);
      level.after = level.before;
      if (given.after != given.before) fit &= take_smoother(given.after, l, level.after, false);
    }
    if (!everywhere(comm(), fit)) throw Refusal{"a smoother's steps are not of rowfold's kind"};
    if (!inverse_.renew(levels_.back(), cycles_, is_gpu<Exec> ? 1000 : 32)) return;
    on_each_rank(comm(),
                 [&] { cycle_->coarse_inverse = detail::from_host(exec(), inverse_.elements()); });
  }

  /// A level's second smoother must have the diagonal of the first.
  bool take_smoother(KSP smoother, std::size_t l, detail::Steps& steps, bool is_first) {
    check(KSPSetUp(smoother));
    check(VecSet(smoother->work[0], 1));
    check(PCApply(smoother->pc, smoother->work[0], smoother->work[1]));
    const ReadVector<Exec> given(smoother->work[1]);
    const auto& kept = cycle_->levels[l].inverse_diagonal;
    const TakeDiagonal<T> diagonal{given.data(), cycle_->S(l), kept.data()};
    if (is_first) detail::for_each_index(label, exec(), kept.size(), diagonal);
    const bool same =
        is_first || detail::reduce<detail::Count>(label, exec(), kept.size(), diagonal).count == 0;
    steps = stand_in_.steps_of(smoother).value_or(detail::Steps());
    return same && !steps.empty() && smoother->reason >= 0;
  }

  void solve_coarsest(const Exec& instance, const typename Cycle::Input& b,
                      const typename Cycle::Vector& x) const {
    const Level& level = levels_.back();
    const detail::Scale scale = cycle_->S(levels_.size() - 1).inverse();
    if (inverse_.is_known()) {
      return detail::for_each_warp(
          label, instance, x.size(),
          ApplyInverse<T>{cycle_->coarse_inverse.data(), scale, detail::array_of(b), x.data()});
    }
    cycle_->convert(instance, b.size(), detail::read_only(b), scale,
                    elements_of(WriteVector<Exec>(level.b)));
    check(VecZeroEntries(level.x));
    check(KSPSolve(level.before, level.b, level.x));
    check(KSPCheckSolve(level.before, pc_, level.x));
    cycle_->convert(instance, x.size(), elements_of(ReadVector<Exec>(level.x)), scale,
                    detail::strided<T>(x));
  }

  /// Leaves the largest of all ranks' numbers with each.
  void share(const Exec& instance, double* largest) const {
    PetscMPIInt ranks = 0;
    MPI_Comm_size(comm(), &ranks);
    if (ranks == 1) return;
    const detail::Numbers<Exec, double> own(largest, 1);
    double all = detail::to_host<double>(instance, own).front();
    MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_DOUBLE, MPI_MAX, comm());
    detail::fill(instance, detail::array_of(own), all);
  }

  static constexpr const char* label = "rowfold::cycle";

  PC pc_;
  bool quickly_;
  /// As of the present solve.
  std::vector<Level> levels_;
  Fingerprint taken_;
  detail::UntilFinalize<Cycle> cycle_;
  StandIn stand_in_;
  CoarseInverse inverse_;
  std::int64_t cycles_ = 0;
  double flops_ = 0;
};

template <class Exec>
std::unique_ptr<CycleCopy> copy_on(PC pc, bool single_precision, bool quickly) {
  using Single = std::conditional_t<std::is_same_v<PetscScalar, double>, float, PetscScalar>;
  if (single_precision) return std::make_unique<TypedCopy<Exec, Single>>(pc, quickly);
  return std::make_unique<TypedCopy<Exec, PetscScalar>>(pc, quickly);
}

}  // namespace

std::unique_ptr<CycleCopy> CycleCopy::of(PC pc, bool single_precision, bool quickly) {
  if (!everywhere(PetscObjectComm(as_object(pc)), kokkos_runs()))
    throw Refusal{"Kokkos cannot run"};
  return (runs_on_a_gpu(levels_of(pc)) ? copy_on<Gpu> : copy_on<Host>)(pc, single_precision,
                                                                       quickly);
}

}  // namespace rowfold::petsc
