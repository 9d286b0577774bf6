#include "race.hpp"

#include "policy/payback.hpp"

#include <algorithm>

namespace rowfold::petsc {
namespace {

/// A way must take less than this share of a simpler one's time to be preferred.
constexpr double clear_lead = 0.95;
/// Prime, so that reviews do not fall in step with the program's own rhythm.
constexpr std::int64_t longest_gap = 251;

}  // namespace

template <class Work>
double Race::timed(Work work) {
  const double start = ways_->now();
  work();
  return ways_->now() - start;
}

void Race::earn(double seconds) {
  earned_ += seconds;
  *funds_ += seconds;
}

void Race::run(std::uint64_t stretch) {
  count(stretch);
  if (products_ == next_review_) review(stretch);
  take_estimates();
  const Way way = choose(stretch);
  Runner& runner = runners_[way];
  is_timing_ = runner.laps_owed > 0;
  if (is_timing_) {
    runner.latest[runner.laps_run++ % laps] = timed([&] { ways_->multiply(way); });
    runner.seconds = *std::min_element(runner.latest.begin(), runner.latest.end());
    --runner.laps_owed;
  } else {
    ways_->multiply(way);
  }
  const double saved = runners_[stock].seconds - runner.seconds;
  earn(pace_.allowance * runners_[stock].seconds + std::min(saved, reinvested * saved));
}

void Race::restart() {
  for (const Way way : all_ways) ways_->drop(way);
  *funds_ -= std::max(0.0, std::min(earned_, *funds_));
  *this = Race(*ways_, *funds_, pace_);
}

Way Race::leader() const {
  Way best = stock;
  for (const Way way : all_ways) {
    const Runner& runner = runners_[way];
    if (runner.ready && runner.seconds < clear_lead * runners_[best].seconds) best = way;
  }
  return best;
}

void Race::count(std::uint64_t stretch) {
  ++products_;
  if (stretch == 0) return;
  if (stretch != stretch_) {
    stretch_ = stretch;
    in_last_stretch_ = in_this_stretch_;
    in_this_stretch_ = 0;
  }
  ++in_this_stretch_;
}

void Race::take_estimates() {
  for (const Way way : all_ways) {
    const std::optional<double> seconds = ways_->estimate(way);
    if (!seconds) return;
    runners_[way].seconds = *seconds;
    runners_[way].laps_owed = 0;
  }
}

/// Reviews go by the count of products, which all ranks share. So ranks tend to set up at the same
/// time, and not each in turn while the others wait.
void Race::review(std::uint64_t stretch) {
  next_review_ += std::clamp<std::int64_t>(products_ / 4, laps, longest_gap);
  const Way best = leader();
  for (const Way way : {copied, packed}) {
    if (way == best || !runners_[way].ready || runners_[way].laps_owed > 0) continue;
    ways_->drop(way);
    runners_[way].ready = false;
  }
  if (products_ >= next_timing_) {  // What was measured may have been noise, or be out of date.
    next_timing_ = products_ + std::min(products_, longest_gap);
    for (const Way way : {stock, best}) {
      runners_[way].laps_owed = std::max(runners_[way].laps_owed, 1);
    }
    upkeep_ /= 2;
  }
  try_another_way(stretch);
}

/// A pattern is taken to have most of its life ahead. That errs high, and the funds bear the risk.
void Race::try_another_way(std::uint64_t stretch) {
  const double best = runners_[leader()].seconds, saving = policy::hoped_saving * best;
  const double usual_upkeep = pace_.upkeep * runners_[stock].seconds;
  const bool may_copy =
      stretch != 0 && products_ > pace_.first_copy &&
      policy::pays({usual_upkeep, saving}, std::max(in_this_stretch_, in_last_stretch_));
  for (const Way way : all_ways) {
    Runner& runner = runners_[way];
    if (runner.ready || products_ < runner.next_try || (copies(way) && !may_copy)) continue;
    if (runner.next_try > 0 && way < leader()) continue;
    const double upkeep = copies(way) ? usual_upkeep : 0;
    if (!policy::pays({ways_->price(way) + upkeep, saving}, 3 * products_, *funds_)) continue;
    upkeep_ = std::max(upkeep_, upkeep);
    earn(-timed([&] { runner.ready = ways_->set_up(way); }));
    runner.next_try = 16 * products_;
    runner.latest.fill(never);
    runner.laps_owed = laps;
    runners_[stock].laps_owed = laps / 2;  // Times that lie close together meet the same noise.
    runner.seconds = best - saving;
    runner.current_in = stretch;
    return;
  }
}

/// A stretch is taken to be as long as the last one, or else twice as long as it has been. Debt is
/// no reason to leave a copy idle that would repay its upkeep several times.
bool Race::is_worth_renewing(double saving) const {
  const std::int64_t ahead = std::max(in_this_stretch_, in_last_stretch_ - in_this_stretch_ + 1);
  return policy::pays({upkeep_, saving}, ahead, *funds_) ||
         policy::pays({4 * upkeep_, saving}, ahead);
}

/// The first way that owes a lap and can pay for it, or else the fastest.
Way Race::choose(std::uint64_t stretch) {
  Way best = stock;
  for (const Way way : all_ways) {
    Runner& runner = runners_[way];
    if (!runner.ready || (copies(way) && stretch == 0)) continue;
    const double to_beat = runners_[best].seconds;
    const bool leads = runner.seconds < clear_lead * to_beat;
    const double risk = std::min(runner.seconds - to_beat, to_beat);  // A first lap can be cold.
    const bool takes_a_lap = runner.laps_owed > 0 && (way == stock || leads || risk <= *funds_);
    if (!leads && !takes_a_lap) continue;
    if (copies(way) && runner.current_in != stretch) {
      if (!is_worth_renewing(leads ? to_beat - runner.seconds : policy::hoped_saving * to_beat)) {
        continue;
      }
      bool same_pattern = false;
      upkeep_ = timed([&] { same_pattern = ways_->renew(way); });
      earn(-upkeep_);
      if (!same_pattern) {
        restart();
        return stock;
      }
      runner.current_in = stretch;
    }
    if (takes_a_lap) return way;
    best = way;
  }
  return best;
}

}  // namespace rowfold::petsc
