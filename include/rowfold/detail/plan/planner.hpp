// Finds the operator for one use: asks the selector about each route to op(A), and builds the first
// of its choices whose memory can be had or, with options.tune, the fastest.
#pragma once

#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/plan/operator.hpp>
#include <rowfold/detail/plan/problem.hpp>
#include <rowfold/detail/plan/trial.hpp>
#include <rowfold/options.hpp>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace rowfold::detail {

/// Where tests and benchmarks reach into a plan.
struct Hooks {
  /// Changes a kernel that the selector has chosen.
  std::function<void(AnyKernel&)> adjust = {};
  /// The seconds by which options.tune times that kernel, in place of the wall clock's.
  std::function<double(const AnyKernel&)> clock = {};
  /// Kernels to try before the selector's, on rows whose values lie in order.
  std::vector<AnyKernel> preferred = {};
};

template <class Exec, class Matrix>
class Planner {
  using Made = Operator<Exec, Matrix>;

 public:
  /// Lists the choices that fit options.max_extra_bytes. Throws if there is none.
  Planner(const Exec& exec, PreparedMatrix<Exec, Matrix>& matrix, Options options,
          const Hooks& hooks, const Use& use)
      : exec_(exec), matrix_(matrix), options_(std::move(options)), hooks_(hooks), use_(use) {
    // From here on it means that the kernels themselves must follow the pattern.
    options_.live_pattern = follows_pattern(options_, matrix.rows(false).block, use.transposed);
    const std::vector<Route> routes = routes_for(problem(Route::direct), options_);
    const bool may_scatter = routes.back() == Route::scatter;
    for (const Route route : routes) {
      if (!may_scatter || route == Route::scatter || can_transpose()) list(route);
    }
    if (choices_.empty()) fail_too_large(refused_.name(), refused_.bytes, options_.max_extra_bytes);
  }

  /// Best first.
  const std::vector<Choice>& choices() const { return choices_; }

  Made build() {
    if (matrix_.rows(options_.live_pattern).nnz() == 0) return Made(choices_.front());
    constexpr double noise = 0.03;  // An earlier choice wins a tie.
    const auto trial = options_.tune && choices_.size() > 1 ? make_trial() : std::nullopt;
    std::optional<Made> best;
    double best_seconds = std::numeric_limits<double>::max();
    std::vector<Timed> times;
    for (const Choice& choice : choices_) {
      std::optional<Made> made = attempt(choice);
      if (!made) continue;
      if (!trial) return *std::move(made);
      const double seconds =
          trial->time(*made, made->rows(matrix_), clock_for(choice.kernel), best_seconds);
      times.emplace_back(&choice, seconds);
      if (seconds >= (1 - noise) * best_seconds) continue;
      best_seconds = seconds;
      best = std::move(made);
    }
    if (!best && failure_) std::rethrow_exception(failure_);
    if (!best) fail_option("no kernel suits A's values" + failures_);
    best->explain(describe_trial(times));
    return *std::move(best);
  }

 private:
  Statistics statistics(Route route) {
    return reads_a_transpose(route) ? matrix_.transposed_statistics(exec_)
                                    : matrix_.statistics(options_.live_pattern);
  }

  Problem problem(Route route) {
    return problem_of(exec_, matrix_.rows(false), statistics(route), use_);
  }

  bool can_transpose() {
    const char* obstacle = "; a transposed pattern would exceed max_extra_bytes";
    if (Transpose<Exec, Matrix>::bytes_needed(matrix_.rows(false), false) <=
        options_.max_extra_bytes) {
      try {
        matrix_.transposed_statistics(exec_);
        return true;
      } catch (const OutOfMemory&) {
        obstacle = "; a transposed pattern could not be allocated";
      }
    }
    if (passed_over_.find(obstacle) == std::string::npos) passed_over_ += obstacle;
    return false;
  }

  /// Tells each choice that fits which better ones did not.
  void list(Route route) {
    std::vector<Choice> choices;
    if (route == Route::direct || route == Route::stored) {
      for (const AnyKernel& kernel : hooks_.preferred)
        choices.push_back({kernel, "a hook prefers it", route});
    }
    for (Choice& choice : select(problem(route), options_, route))
      choices.push_back(std::move(choice));
    const std::size_t limit = options_.max_extra_bytes;
    for (Choice& choice : choices) {
      if (hooks_.adjust) hooks_.adjust(choice.kernel);
      choice.reason += passed_over_;
      choice.bytes = Made::price(matrix_, choice, statistics(route));
      if (choice.bytes <= limit - std::min(matrix_.bytes(use_.transposed), limit)) {
        choices_.push_back(std::move(choice));
      } else {
        passed_over_ += "; " + (choice.name() + (" with " + std::to_string(choice.bytes))) +
                        " bytes would exceed max_extra_bytes";
        refused_ = std::move(choice);
      }
    }
  }

  /// Empty if its memory cannot be had, or its form does not suit A.
  std::optional<Made> attempt(Choice choice) {
    const std::string name = choice.name();
    const Route route = choice.route;
    choice.reason += failures_;
    if (traits_of(choice.kernel).has(packs)) spare_transpose_ = nullptr;
    matrix_.drop_unused();
    try {
      Made made(exec_, matrix_, std::move(choice), statistics(route), options_.live_pattern);
      spare_transpose_ = made.pays() ? nullptr : made.transpose();
      if (made.pays()) return made;
      failures_ += "; " + made.objection() + ", so " +
                   (made.fit() != nullptr ? name : "reordering") + " does not pay";
      return std::nullopt;
    } catch (const OutOfMemory&) {
      failure_ = std::current_exception();
    } catch (const std::length_error&) {
      failure_ = std::current_exception();
    }
    spare_transpose_ = nullptr;
    fence(exec_, "rowfold::fall_back");
    failures_ += "; the allocation for " + name + " failed";
    return std::nullopt;
  }

  /// Empty if there is no memory for its vectors.
  std::optional<Trial<Exec, Matrix>> make_trial() const {
    try {
      return Trial<Exec, Matrix>(exec_, matrix_.rows(false), use_.transposed);
    } catch (const OutOfMemory&) {
      return std::nullopt;
    }
  }

  Clock clock_for(const AnyKernel& kernel) const {
    if (hooks_.clock) return [&] { return hooks_.clock(kernel); };
    return [this] { return timer_.seconds(); };
  }

  const Exec& exec_;
  PreparedMatrix<Exec, Matrix>& matrix_;
  Options options_;
  const Hooks& hooks_;
  Use use_;
  std::vector<Choice> choices_;
  Choice refused_;
  std::string passed_over_, failures_;
  std::exception_ptr failure_;
  /// That of a form that did not pay, for the next choice.
  std::shared_ptr<const Transpose<Exec, Matrix>> spare_transpose_;
  Kokkos::Timer timer_;
};

}  // namespace rowfold::detail
