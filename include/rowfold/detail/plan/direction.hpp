// One direction of a plan, A or its transpose: the product chosen for each use.
//
// Uses share plan data wherever the selector gives them the same kernel or the same transpose.
#pragma once

#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/plan/product.hpp>
#include <rowfold/detail/plan/proposals.hpp>
#include <rowfold/detail/plan/trial.hpp>
#include <rowfold/options.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <exception>
#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace rowfold::detail {

template <class Exec, class Matrix>
class Direction {
  using Made = Product<Exec, Matrix>;

 public:
  struct Served {
    Use use;
    Decision decision;
    const Made* product;  ///< Null if A has no entries.
    std::string reason;   ///< Without what was found in the values, which a refresh may change.
  };

  /// Sets the use up if it is new.
  const Served& serve(const Exec& exec, Grounds<Matrix>& grounds, const Use& use) {
    if (latest_ != nullptr && latest_->use == use) return *latest_;
    const auto known = std::find_if(served_.begin(), served_.end(),
                                    [&](const Served& served) { return served.use == use; });
    latest_ = known != served_.end() ? &*known : &served_.emplace_back(set_up(exec, grounds, use));
    return *latest_;
  }

  /// If the new values no longer suit a kernel, every use is set up again.
  void refresh(const Exec& exec, Grounds<Matrix>& grounds) {
    bool suited = true;
    for (const auto& product : products_) {
      product->refresh(exec, grounds.A);
      suited = suited && product->finding().pays;
    }
    if (suited) {
      for (Served& served : served_) explain(served, grounds);
      return;
    }
    fence(exec, "rowfold::set_up");
    const std::vector<Use> before = uses();
    *this = Direction();
    for (const Use& use : before) serve(exec, grounds, use);
  }

  /// With the latest last.
  std::vector<Use> uses() const {
    std::vector<Use> all;
    for (const Served& served : served_) all.push_back(served.use);
    if (latest_ != nullptr) all.push_back(latest_->use);
    return all;
  }

  bool found_symmetry() const {
    return std::any_of(products_.begin(), products_.end(),
                       [](const auto& product) { return product->finding().symmetric; });
  }

  /// Null before the first use.
  const Served* latest() const { return latest_; }
  const std::vector<std::unique_ptr<Made>>& products() const { return products_; }

  std::size_t bytes() const {
    std::size_t total = 0;
    for (const auto& product : products_) total += product->bytes();
    return total;
  }

  std::vector<Proposal> propose(const Exec& exec, Grounds<Matrix>& grounds, const Options& options,
                                const Use& use) const {
    const auto price = [&](const Proposal& proposal) -> std::size_t {
      const Candidate& candidate = proposal.candidate;
      const std::size_t own = bytes_needed<Exec, Matrix>(candidate.kernel, proposal.statistics);
      if (own > 0 && holder_of(candidate) != nullptr) return 0;
      if (!keeps_a_transpose(candidate) || lender_for(candidate) != nullptr) return own;
      return own + Made::Transposed::bytes_needed(grounds.A, candidate.route == Route::stored);
    };
    const std::size_t room = options.max_extra_bytes - std::min(bytes(), options.max_extra_bytes);
    return Proposals<Exec, Matrix, decltype(price)>(grounds, options, room, price).list(exec, use);
  }

 private:
  /// A product, and the memory that is new with it.
  struct Outcome {
    Decision decision;
    const Made* product = nullptr;
    std::unique_ptr<Made> owned = {};
  };

  Served set_up(const Exec& exec, Grounds<Matrix>& grounds, const Use& use) {
    Options options = grounds.options;
    // A trial multiplies one vector, which says nothing about interleaved ones.
    options.tune = options.tune && !use.interleaved;
    const Use plain = plain_use<Matrix>(use.transposed);
    if (options.tune && !(use == plain)) {
      const Served& timed = serve(exec, grounds, plain);
      return {use, timed.decision, timed.product, timed.reason};
    }

    const std::vector<Proposal> proposals = propose(exec, grounds, options, use);
    if (grounds.A.nnz() == 0) {  // No kernel will run, and there may be no row_map for one to read.
      const Candidate& first = proposals.front().candidate;
      return {use, {first.name(), first.reason, 0}, nullptr, first.reason};
    }
    Outcome best = choose(exec, grounds, proposals, options.tune && proposals.size() > 1, use);
    if (best.owned) products_.push_back(std::move(best.owned));
    best.decision.extra_bytes = bytes();
    Served served{use, best.decision, best.product, best.decision.reason};
    explain(served, grounds);
    return served;
  }

  void explain(Served& served, const Grounds<Matrix>& grounds) const {
    if (served.product == nullptr || served.product->finding().text.empty()) return;
    const Finding& found = served.product->finding();
    served.decision.reason =
        describe_finding(found.text, found.bytes, grounds.A.nnz()) + served.reason;
    served.decision.extra_bytes = bytes();
  }

  /// The first proposal whose memory can be had or, if `timed`, the fastest of them.
  Outcome choose(const Exec& exec, const Grounds<Matrix>& grounds,
                 const std::vector<Proposal>& proposals, bool timed, const Use& use) const {
    constexpr double noise = 0.03;  // An earlier proposal wins a tie.
    const auto trial = timed ? make_trial(exec, grounds.A, use.transposed) : std::nullopt;
    Outcome best, unsuited;
    double best_seconds = std::numeric_limits<double>::max();
    std::vector<Timed> times;
    std::string failures;
    std::exception_ptr failure;
    for (const Proposal& proposal : proposals) {
      const Candidate& candidate = proposal.candidate;
      try {
        Outcome made = make(exec, grounds.A, proposal, unsuited.owned.get());
        unsuited = {};
        if (const Finding& found = made.product->finding(); !found.pays) {
          failures += "; " + found.text + ", so " + candidate.name() + " does not pay";
          if (made.product->has_transpose()) unsuited = std::move(made);
          continue;
        }
        made.decision.reason += failures;
        if (!trial) return made;
        const double seconds =
            trial->time(*made.product, clock_for(grounds.hooks, candidate.kernel), best_seconds);
        times.push_back({candidate, seconds});
        if (seconds >= (1 - noise) * best_seconds) continue;
        best_seconds = seconds;
        best = std::move(made);
        continue;
      } catch (const OutOfMemory&) {
        failure = std::current_exception();
      } catch (const std::length_error&) {  // A format that is too large to index.
        failure = std::current_exception();
      }
      unsuited = {};
      fence(exec, "rowfold::fall_back");
      failures += std::string("; the allocation for ") + candidate.name() + " failed";
    }
    if (failure && best.product == nullptr) std::rethrow_exception(failure);
    if (best.product == nullptr) fail_option("no kernel suits A's values" + failures);
    best.decision.reason = describe_trial(times);
    return best;
  }

  /// `unsuited` is the product tried before, if it has a transpose to leave.
  Outcome make(const Exec& exec, const Matrix& A, const Proposal& proposal,
               const Made* unsuited) const {
    const Candidate& candidate = proposal.candidate;
    Outcome made{{candidate.name(), candidate.reason}};
    if (bytes_needed<Exec, Matrix>(candidate.kernel, proposal.statistics) > 0) {
      made.product = holder_of(candidate);
    }
    if (made.product == nullptr) {
      const Made* lender = lender_for(candidate);
      if (lender == nullptr && unsuited != nullptr && can_lend(*unsuited, candidate))
        lender = unsuited;
      made.owned = std::make_unique<Made>(exec, A, candidate, proposal.statistics, lender);
      made.product = made.owned.get();
    }
    return made;
  }

  /// Empty if there is no memory for its vectors.
  static std::optional<Trial<Exec, Matrix>> make_trial(const Exec& exec, const Matrix& A,
                                                       bool transposed) {
    try {
      return Trial<Exec, Matrix>(exec, A, transposed);
    } catch (const OutOfMemory&) {
      return std::nullopt;
    }
  }

  static Clock clock_for(const Hooks& hooks, const AnyKernel& kernel) {
    if (hooks.clock) return [&] { return hooks.clock(kernel); };
    return [timer = std::make_shared<Kokkos::Timer>()] { return timer->seconds(); };
  }

  const Made* holder_of(const Candidate& candidate) const {
    for (const auto& made : products_) {
      if (made->route() == candidate.route && made->holds(candidate.kernel)) return made.get();
    }
    return nullptr;
  }

  /// A kernel that packs must read live values, so it borrows no transpose.
  static bool can_lend(const Made& made, const Candidate& candidate) {
    return keeps_a_transpose(candidate) && made.route() == candidate.route && made.has_transpose();
  }

  const Made* lender_for(const Candidate& candidate) const {
    for (const auto& made : products_) {
      if (can_lend(*made, candidate)) return made.get();
    }
    return nullptr;
  }

  std::vector<std::unique_ptr<Made>> products_;
  std::deque<Served> served_;  // Callers keep references to the decisions.
  const Served* latest_ = nullptr;
};

}  // namespace rowfold::detail
