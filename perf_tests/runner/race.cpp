#include "runner/race.hpp"

#include "runner/advice.hpp"
#include "runner/stopwatch.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>
#include <utility>

namespace rowfold::bench {
namespace {

// A contender over 20 times slower than the best may have fewer samples. The rest is a margin for
// noise, since the choice is made before all samples are in.
constexpr double hopeless_ratio = 25;
constexpr int hopeless_samples = 3;
/// The doubt shrinks with the root of the samples, so beyond these it hardly does.
constexpr int most_rounds_to_settle = 100;

struct WrongResult : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The median of three measurements, or of fewer if they take long.
template <class Measure>
double median_of_few(const Measure& measure) {
  constexpr double patience_us = 50'000;
  std::vector<double> times;
  for (double spent = 0; times.size() < 3 && spent < patience_us; spent += times.back()) {
    times.push_back(measure());
  }
  return median(times);
}

/// One contender's way through a race. A step that throws takes it out.
class Entrant {
 public:
  Entrant(std::unique_ptr<Contender> contender, bool is_peer, const Operands& operands,
          const Timing& timing)
      : contender_(std::move(contender)), operands_(&operands), timing_(timing) {
    result_.contender = contender_->name();
    result_.is_peer = is_peer;
    result_.own_values = operands.has_own_values();
  }

  void qualify() {
    attempt([&] {
      set_up();
      checked_call();
      if (contender_->refresh()) {
        result_.refresh_us =
            median_of_few([&] { return microseconds([&] { contender_->refresh(); }); });
      }
      // A second check catches what only a first call gets right, and a refresh that does harm.
      call_us_ = checked_call();
      // The fence dominates a short call, so a first batch gives the better estimate.
      if (calls_in(timing_.batch_ms) > 1) call_us_ = time_batch();
    });
  }

  void sample(int round, double best_us) {
    const bool hopeless = call_us_ > hopeless_ratio * best_us;
    if (hopeless && round >= hopeless_samples) return;
    attempt([&] {
      // The previous contender has left the caches warm for its own arrays. On a Xeon, a vector
      // loop is also slow for a millisecond or more after a scalar one.
      if (!hopeless) call_repeatedly(calls_in(timing_.warm_up_ms));
      result_.samples_us.push_back(time_batch());
      call_us_ = result_.time_us();
    });
  }

  double call_us() const { return call_us_; }

  const std::string& name() const { return result_.contender; }

  Result result() const {
    Result result = result_;
    if (result.timed() && contender_->set_up_kind() == Contender::SetUp::includes_a_product) {
      result.setup_us = std::max(0.0, result.setup_us - result.time_us());
    }
    return result;
  }

 private:
  template <class Step>
  void attempt(const Step& step) {
    if (!result_.timed()) return;
    try {
      step();
    } catch (const WrongResult& error) {
      withdraw(Outcome::wrong, error);
    } catch (const std::logic_error& error) {
      withdraw(Outcome::declined, error);
    } catch (const std::bad_alloc& error) {
      withdraw(Outcome::declined, error);
    } catch (const std::exception& error) {
      withdraw(Outcome::failed, error);
    }
  }

  void withdraw(Outcome outcome, const std::exception& error) {
    result_.outcome = outcome;
    result_.cause = error.what();
    result_.samples_us.clear();
    call_us_ = std::numeric_limits<double>::infinity();
    contender_.reset();
  }

  void set_up() {
    const auto once = [&] {
      contender_->reset();
      return microseconds([&] { contender_->set_up(); });
    };
    once();  // Loads code, which a process does only once.
    if (contender_->set_up_kind() != Contender::SetUp::none) result_.setup_us = median_of_few(once);
    result_.choice = contender_->choice();
  }

  double checked_call() {
    operands_->spoil_y();
    const double time = microseconds([&] { contender_->apply(); });
    contender_->deliver();
    if (const auto wrong = operands_->count_wrong(); wrong > 0) {
      throw WrongResult(std::to_string(wrong) +
                        " of the result's entries are outside the error bound");
    }
    return time;
  }

  /// At least one.
  int calls_in(double milliseconds) const {
    return static_cast<int>(std::clamp(milliseconds * 1e3 / std::max(call_us_, 1e-3), 1.0, 1e6));
  }

  void call_repeatedly(int calls) {
    for (int call = 0; call < calls; ++call) {
      contender_->apply();
      if (timing_.fence_each) fence();
    }
  }

  double time_batch() {
    const int calls = calls_in(timing_.batch_ms);
    return microseconds([&] { call_repeatedly(calls); }) / calls;
  }

  std::unique_ptr<Contender> contender_;
  const Operands* operands_;
  Timing timing_;
  Result result_;
  double call_us_ = 0;
};

void run_round(std::vector<Entrant>& entrants, int round, const Filter& takes_part) {
  double best_us = std::numeric_limits<double>::infinity();
  for (const Entrant& entrant : entrants) best_us = std::min(best_us, entrant.call_us());
  for (Entrant& entrant : entrants) {
    if (takes_part(entrant.name())) entrant.sample(round, best_us);
  }
}

std::vector<Result> results_of(const std::vector<Entrant>& entrants) {
  std::vector<Result> results;
  results.reserve(entrants.size());
  for (const Entrant& entrant : entrants) results.push_back(entrant.result());
  return results;
}

void settle_the_advice(std::vector<Entrant>& entrants, const Timing& timing) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(timing.settle_seconds);
  for (int round = timing.samples; round < most_rounds_to_settle && Clock::now() < deadline;
       ++round) {
    const auto advice = advise({{}, {}, {}, results_of(entrants)});
    if (!advice || advice->doubts.empty()) return;
    run_round(entrants, round, is_level_or_peer);
  }
}

}  // namespace

std::vector<Result> race(const std::vector<Start>& starts, const std::vector<Library>& libraries,
                         const Timing& timing) {
  std::vector<Entrant> entrants;
  for (const Library& library : libraries) {
    for (const Start& start : starts) {
      for (auto& contender : library.contenders(start.operands.problem())) {
        if (!start.keeps_contender(contender->name())) continue;
        entrants.emplace_back(std::move(contender), library.is_peer(), start.operands, timing);
      }
    }
  }
  for (Entrant& entrant : entrants) entrant.qualify();

  for (int round = 0; round < timing.samples; ++round) run_round(entrants, round, keep_all);
  settle_the_advice(entrants, timing);
  return results_of(entrants);
}

}  // namespace rowfold::bench
