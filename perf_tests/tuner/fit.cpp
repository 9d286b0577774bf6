#include "tuner/fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <set>
#include <vector>

namespace rowfold::tuner {
namespace {

using detail::Thresholds;

/// Round values for shares, ratios and row lengths. Finer ones would fit the noise.
// clang-format off
constexpr std::array<double, 28> ladder{
    0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.25, 1.5,
    2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 256, detail::infinite};
// clang-format on

/// A move must raise the product of the two plans' scores by this factor.
constexpr double least_gain = 1.005;
/// And it must help this many families, since what helps only one is tuned to that matrix.
constexpr std::size_t least_families = 2;

/// The nearest first, so that of equally good moves the shortest is taken.
std::vector<double> steps_from(double value) {
  const auto distance = [value](double step) {
    const auto finite = [](double number) { return std::min(number, 1e6); };
    return std::abs(finite(step) - finite(value));
  };
  std::vector<double> steps(ladder.begin(), ladder.end());
  std::stable_sort(steps.begin(), steps.end(),
                   [&](double a, double b) { return distance(a) < distance(b); });
  return steps;
}

class Search {
 public:
  Search(Replay& replay, std::optional<int> family_left_out)
      : replay_(replay), left_out_(family_left_out) {}

  std::optional<Thresholds> best_move(const Thresholds& from) const {
    const Outcomes& before = replay_.under(from);
    std::optional<Thresholds> best;
    double best_gain = least_gain;
    for (const detail::Key& key : keys_of(replay_.evidence().device.kind)) {
      for (const double step : steps_from(from.*key.member)) {
        Thresholds moved = from;
        moved.*key.member = step;
        if (const double gain = gain_of(before, replay_.under(moved)); gain > best_gain) {
          best = moved;
          best_gain = gain;
        }
      }
    }
    return best;
  }

 private:
  /// Zero for a move that rests on too little, deepens the worst case, or leads to untimed methods.
  double gain_of(const Outcomes& before, const Outcomes& after) const {
    if (families_helped(before, after) < least_families) return 0;
    double gain = 1;
    for (int plan = 0; plan < static_cast<int>(plans.size()); ++plan) {
      const Summary old = replay_.summarise(before, plan, left_out_);
      const Summary now = replay_.summarise(after, plan, left_out_);
      if (now.worst < old.worst || now.untimed > old.untimed) return 0;
      gain *= now.score / old.score;
    }
    return gain;
  }

  std::size_t families_helped(const Outcomes& before, const Outcomes& after) const {
    std::set<int> helped;
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (after[i].ratio <= tolerance * before[i].ratio) continue;
      const int family = replay_.evidence().trials[i].family;
      if (family != left_out_) helped.insert(family);
    }
    return helped.size();
  }

  Replay& replay_;
  std::optional<int> left_out_;
};

}  // namespace

Thresholds fit(Replay& replay, const Thresholds& start, std::optional<int> family_left_out) {
  const Search search(replay, family_left_out);
  Thresholds thresholds = start;
  while (const auto moved = search.best_move(thresholds)) thresholds = *moved;
  return thresholds;
}

Outcomes cross_validate(Replay& replay, const Thresholds& start) {
  const Evidence& evidence = replay.evidence();
  Outcomes held_out(evidence.trials.size());
  for (int family = 0; family < evidence.families; ++family) {
    const Outcomes& outcomes = replay.under(fit(replay, start, family));
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (evidence.trials[i].family == family) held_out[i] = outcomes[i];
    }
  }
  return held_out;
}

}  // namespace rowfold::tuner
