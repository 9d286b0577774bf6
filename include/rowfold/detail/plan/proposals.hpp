// Asks the selector about each route to op(A), and puts its candidates in one order.
#pragma once

#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/matrix/transpose.hpp>
#include <rowfold/detail/plan/hooks.hpp>
#include <rowfold/detail/plan/problem.hpp>
#include <rowfold/detail/plan/selector.hpp>
#include <rowfold/options.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace rowfold::detail {

/// A candidate with the statistics of the matrix that it would read.
struct Proposal {
  Candidate candidate;
  Statistics statistics;
  /// The memory that it would add to the plan, at most.
  std::size_t bytes = 0;
};

/// What all of a plan's choices rest on.
template <class Matrix>
struct Grounds {
  Matrix A;
  Statistics statistics;
  Options options;
  Hooks hooks = {};
  /// Counted when they are first needed.
  std::optional<Statistics> of_transpose = {};
};

/// `price(proposal)` gives the memory that a proposal would add.
template <class Exec, class Matrix, class Price>
class Proposals {
 public:
  Proposals(Grounds<Matrix>& grounds, const Options& options, std::size_t room, Price price)
      : grounds_(grounds), options_(options), room_(room), price_(price) {}

  /// Those that fit the room, best first. Throws if there is none.
  std::vector<Proposal> list(const Exec& exec, const Use& use) && {
    const std::optional<AnyKernel> named = named_kernel(options_, grounds_.A.block);
    const Problem problem = problem_of(exec, grounds_.A, grounds_.statistics, use);
    if (!use.transposed) {
      add(problem, Route::direct);
    } else if (options_.deterministic ||
               (named && !traits_of(*named).has(KernelTraits::scatters))) {
      add_transposes(exec, problem);
    } else {
      const bool timed = options_.tune && grounds_.A.block == 1 && !options_.live_pattern;
      if (!named && (timed || worth_transposing(problem, options_)))
        offer_transposes(exec, problem);
      add(problem, Route::scatter);
    }
    if (fitting_.empty()) {
      fail_too_large(refused_.candidate.name(), refused_.bytes, options_.max_extra_bytes);
    }
    return std::move(fitting_);
  }

 private:
  /// Where scattering would do too.
  void offer_transposes(const Exec& exec, const Problem& problem) {
    if (Transpose<Exec, Matrix>::bytes_needed(grounds_.A, false) > options_.max_extra_bytes) {
      return pass_over("a transposed pattern would exceed max_extra_bytes");
    }
    try {
      add_transposes(exec, problem);
    } catch (const OutOfMemory&) {
      pass_over("a transposed pattern could not be allocated");
    }
  }

  void add_transposes(const Exec& exec, Problem problem) {
    if (!grounds_.of_transpose) {
      grounds_.of_transpose = transposed_statistics(exec, grounds_.A.graph(), grounds_.statistics);
    }
    problem.statistics = *grounds_.of_transpose;
    if (options_.pack && problem.block == 1) add(problem, Route::stored);
    add(problem, Route::pattern);
  }

  /// Tells each candidate that fits which better ones did not.
  void add(const Problem& problem, Route route) {
    const auto ask = options_.tune && options_.kernel.empty() ? plausible : select;
    std::vector<Candidate> candidates = ask(problem, options_, route);
    const auto& preferred = grounds_.hooks.preferred;
    const bool reads_in_order = route == Route::direct || route == Route::stored;
    for (auto kernel = preferred.rbegin(); reads_in_order && kernel != preferred.rend(); ++kernel) {
      candidates.insert(candidates.begin(), {*kernel, route, "a hook prefers it"});
    }
    for (Candidate& candidate : candidates) {
      if (grounds_.hooks.adjust) grounds_.hooks.adjust(candidate.kernel);
      candidate.reason += passed_over_;
      Proposal proposal{std::move(candidate), problem.statistics};
      proposal.bytes = price_(proposal);
      if (proposal.bytes <= room_) {
        fitting_.push_back(std::move(proposal));
      } else {
        pass_over(proposal.candidate.name() + (" with " + std::to_string(proposal.bytes)) +
                  " bytes would exceed max_extra_bytes");
        refused_ = std::move(proposal);
      }
    }
  }

  void pass_over(const std::string& why) { passed_over_ += "; " + why; }

  Grounds<Matrix>& grounds_;
  const Options& options_;
  std::size_t room_;
  Price price_;
  std::vector<Proposal> fitting_;
  Proposal refused_;
  std::string passed_over_;
};

}  // namespace rowfold::detail
