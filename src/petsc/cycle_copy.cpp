#include "cycle_copy.hpp"

#include "follower.hpp"
#include "levels.hpp"
#include "parallel_plan.hpp"
#include "race.hpp"
#include "stand_in.hpp"

#include <rowfold/detail/multigrid/scaling.hpp>

#include <petsc/private/kspimpl.h>
#include <petsc/private/matimpl.h>

#include <new>
#include <tuple>
#include <utility>
#include <vector>

namespace rowfold::petsc {
namespace {

using Exec = Kokkos::DefaultHostExecutionSpace;

/// Numbers that change if anything in the matrices does.
struct Fingerprint {
  std::vector<std::uint64_t> pattern, values;

  explicit Fingerprint(const std::vector<Level>& levels) {
    for (const Level& level : levels) {
      pattern.insert(pattern.end(), {level.R == level.P, level.transposes_R});
      for (Mat matrix : {level.A, level.P, level.R != level.P ? level.R : nullptr}) {
        if (matrix != nullptr) add(Blocks(matrix));
      }
    }
  }

 private:
  template <class View>
  static std::uint64_t address(const View& view) {
    return reinterpret_cast<std::uintptr_t>(view.data());
  }

  void add(const Blocks& blocks) {
    pattern.push_back(blocks.whole->cmap->n);
    pattern.insert(pattern.end(), blocks.ghosts.begin(), blocks.ghosts.end());
    for (Mat block : {blocks.own, blocks.coupling}) {
      if (block == nullptr) continue;
      const Digest digest = Follower::of(block).digest(block);
      const Rows rows = Subject::rows_of(block).value();  // A plan may read these very arrays.
      pattern.insert(pattern.end(), {digest.pattern, address(rows.graph.row_map),
                                     address(rows.graph.entries), address(rows.values)});
      values.push_back(digest.values);
    }
  }
};

/// A hundred calls repay compressed diagonals, but no sorted slices. Eighty repay neither a stored
/// transpose nor the search for symmetric blocks.
Options options_for(Mat A, bool quickly) {
  const bool may_be_a_stencil = A->rmap->N == A->cmap->N && A->rmap->bs == 1;
  Options options;
  options.compress = true;
  options.expected_calls = !quickly ? expected_calls : may_be_a_stencil ? 100 : 80;
  return options;
}

/// The first column of what a loan holds.
template <class Loan>
auto elements_of(const Loan& loan) {
  const auto view = loan.view();
  return detail::strided<typename decltype(view)::value_type>(view);
}

template <class T>
class TypedCopy final : public CycleCopy {
  using Cycle = detail::ScaledCycle<Exec, PetscScalar, T, ParallelPlan<T>>;

 public:
  TypedCopy(PC pc, bool quickly)
      : pc_(pc), quickly_(quickly), levels_(levels_of(pc)), taken_(levels_) {
    on_each_rank([&] {
      std::vector<std::int64_t> rows;
      for (const Level& level : levels_) rows.push_back(level.A->rmap->n);
      cycle_ = std::make_unique<Cycle>(Exec(), rows);
      for (std::size_t l = 0; l + 1 < levels_.size(); ++l) {
        if (levels_[l].R != levels_[l].P) cycle_->levels[l].R.emplace();
        cycle_->levels[l].restriction_mode = levels_[l].transposes_R ? "T" : "N";
      }
      for_each_matrix([](auto& plan, const Blocks& A, auto&&...) { plan.allocate(A); });
    });
    take_matrices();
    take_smoothers();
  }

  /// Kokkos aborts a program that frees a View after finalizing it.
  ~TypedCopy() override {
    if (!Kokkos::is_initialized()) std::ignore = cycle_.release();
  }

  void renew() override {
    levels_ = levels_of(pc_);
    const Fingerprint before = std::exchange(taken_, Fingerprint(levels_));
    if (!everywhere(taken_.pattern == before.pattern)) throw Refusal{"its pattern is new"};
    if (!everywhere(taken_.values == before.values)) take_matrices();
    take_smoothers();
  }

  void apply(Vec b, Vec x) const override {
    const auto share = [&](double* largest) {
      MPI_Allreduce(MPI_IN_PLACE, largest, 1, MPI_DOUBLE, MPI_MAX, comm());
    };
    cycle_->apply(
        Exec(), elements_of(ReadVector(b)), elements_of(WriteVector(x)),
        [this](const auto& coarse_b, const auto& coarse_x) { solve_coarsest(coarse_b, coarse_x); },
        share);
    check(PetscLogFlops(flops_));
  }

  std::size_t bytes() const override { return cycle_->extra_bytes(); }

 private:
  MPI_Comm comm() const { return PetscObjectComm(as_object(pc_)); }

  bool everywhere(bool here) const {
    int holds = here ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &holds, 1, MPI_INT, MPI_MIN, comm());
    return holds != 0;
  }

  /// For work that is not collective.
  template <class Work>
  void on_each_rank(Work work) const {
    bool done = true;
    try {
      work();
    } catch (const std::bad_alloc&) {
      done = false;
    }
    if (!everywhere(done)) throw Refusal{"there is no memory for a copy"};
  }

  /// Calls `body(plan, blocks, left scale, right scale, products in a cycle, their modes)`.
  template <class Body>
  void for_each_matrix(Body body) {
    using Modes = std::vector<const char*>;
    for (std::size_t l = 0; l + 1 < levels_.size(); ++l) {
      const Level& given = levels_[l];
      typename Cycle::Level& level = cycle_->levels[l];
      const detail::Scale fine = cycle_->S(l), coarse = cycle_->S(l + 1);
      const PetscInt products = given.before->max_it + given.after->max_it;
      body(level.A, Blocks(given.A), fine, fine, products, Modes{"N"});
      body(level.P, Blocks(given.P), fine.inverse(), coarse, level.R ? 1 : 2,
           level.R ? Modes{"N"} : Modes{"N", "T"});
      if (level.R && given.transposes_R) {
        body(*level.R, Blocks(given.R), fine.inverse(), coarse, 1, Modes{"T"});
      } else if (level.R) {
        body(*level.R, Blocks(given.R), coarse, fine.inverse(), 1, Modes{"N"});
      }
    }
  }

  void take_matrices() {
    for (std::size_t l = 0; l < levels_.size(); ++l) {
      const Rows A = Subject::rows_of(Blocks(levels_[l].A).own).value();
      detail::find_exponents(Exec(), detail::reference_to(A),
                             detail::array_of(cycle_->exponents[l]));
    }
    for_each_matrix([](auto& plan, Blocks A, detail::Scale, detail::Scale right, auto&&...) {
      plan.communicate(A, right);
    });
    flops_ = 0;
    on_each_rank([&] {
      for_each_matrix([&](auto& plan, const Blocks& A, detail::Scale left, detail::Scale right,
                          PetscInt products, const auto& modes) {
        plan.take(A, left, right, options_for(A.whole, quickly_), modes);
        flops_ += 2 * static_cast<double>(products) * entries_of(A.whole);
      });
    });
  }

  /// A program can change a smoother at any time, so each solve takes them again.
  void take_smoothers() {
    bool fit = true;
    for (std::size_t l = 0; l + 1 < levels_.size(); ++l) {
      const Level& given = levels_[l];
      typename Cycle::Level& level = cycle_->levels[l];
      fit &= take_smoother(given.before, l, level.before, /*is_first=*/true);
      level.after = level.before;
      if (given.after != given.before) fit &= take_smoother(given.after, l, level.after, false);
    }
    if (!everywhere(fit)) throw Refusal{"a smoother's steps are not of rowfold's kind"};
  }

  /// A level's second smoother must have the diagonal of the first.
  bool take_smoother(KSP smoother, std::size_t l, detail::Steps& steps, bool is_first) {
    check(KSPSetUp(smoother));
    check(VecSet(smoother->work[0], 1));
    check(PCApply(smoother->pc, smoother->work[0], smoother->work[1]));
    const ReadVector loan(smoother->work[1]);
    const auto given = loan.view();
    const auto& kept = cycle_->levels[l].inverse_diagonal;
    const detail::Scale S = cycle_->S(l);
    bool same = true;
    for (std::size_t i = 0; i < kept.size(); ++i) {
      const T element = detail::scaled<T>(given(i, 0), -2 * S(i));
      same &= std::exchange(kept(i), element) == element;
    }
    steps = stand_in_.steps_of(smoother).value_or(detail::Steps());
    return (is_first || same) && !steps.empty() && smoother->reason >= 0;
  }

  void solve_coarsest(const typename Cycle::Input& b, const typename Cycle::Vector& x) const {
    const Level& level = levels_.back();
    const detail::Scale scale = cycle_->S(levels_.size() - 1).inverse();
    cycle_->convert(Exec(), b.size(), detail::read_only(b), scale,
                    elements_of(WriteVector(level.b)));
    check(VecZeroEntries(level.x));
    check(KSPSolve(level.before, level.b, level.x));
    check(KSPCheckSolve(level.before, pc_, level.x));
    cycle_->convert(Exec(), x.size(), elements_of(ReadVector(level.x)), scale,
                    detail::strided<T>(x));
  }

  PC pc_;
  bool quickly_;
  /// As of the present solve.
  std::vector<Level> levels_;
  Fingerprint taken_;
  std::unique_ptr<Cycle> cycle_;
  StandIn stand_in_;
  double flops_ = 0;
};

}  // namespace

std::unique_ptr<CycleCopy> CycleCopy::of(PC pc, bool single_precision, bool quickly) {
  if (single_precision && std::is_same_v<PetscScalar, double>) {
    using Single = std::conditional_t<std::is_same_v<PetscScalar, double>, float, PetscScalar>;
    return std::make_unique<TypedCopy<Single>>(pc, quickly);
  }
  return std::make_unique<TypedCopy<PetscScalar>>(pc, quickly);
}

}  // namespace rowfold::petsc
