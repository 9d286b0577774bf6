#include "tuner/fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>

namespace rowfold::tuner {
namespace {

using detail::Thresholds;

/// Times within this factor count as equal.
constexpr double tolerance = 1.05;
/// A move must raise the product of the plans' scores by this factor.
constexpr double least_gain = 1.005;

/// Round values, since finer ones would fit the noise. The nearest come first, so that of equally
/// good moves the shortest is taken.
auto steps_from(double value) {
  // clang-format off
  std::array<double, 28> steps{0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.25,
                               1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 256, detail::infinite};
  // clang-format on
  const auto distance = [&](double to) {
    return std::abs(std::min(to, 1e6) - std::min(value, 1e6));
  };
  std::stable_sort(steps.begin(), steps.end(),
                   [&](double a, double b) { return distance(a) < distance(b); });
  return steps;
}

/// By plan.
using Summaries = std::map<std::string, Summary>;

/// Zero for a move that deepens a worst case, leads to untimed methods, or helps only one family,
/// to which it would be tuned.
double gain_of(const std::vector<Trial>& trials, const Summaries& from, const Thresholds& to) {
  double gain = 1;
  std::set<std::string> helped;
  for (const auto& [plan, before] : from) {
    const Summary after = summarise(trials, to, plan);
    if (after.worst < before.worst || after.untimed > before.untimed) return 0;
    gain *= after.score / before.score;
    for (const auto& [trial, ratio] : after.ratios) {
      if (ratio > tolerance * before.ratios.at(trial)) helped.insert(trial->family);
    }
  }
  return helped.size() > 1 ? gain : 0;
}

std::optional<Thresholds> best_move(const std::vector<Trial>& trials, const Thresholds& from) {
  Summaries now;
  for (const char* plan : plans) now[plan] = summarise(trials, from, plan);
  std::optional<Thresholds> best;
  double best_gain = least_gain;
  for (const detail::Key& key : keys_of(trials.front().problem.device.kind)) {
    for (const double step : steps_from(from.*key.member)) {
      Thresholds moved = from;
      moved.*key.member = step;
      if (const double gain = gain_of(trials, now, moved); gain > best_gain) {
        best = moved;
        best_gain = gain;
      }
    }
  }
  return best;
}

}  // namespace

Summary summarise(const std::vector<Trial>& trials, const Thresholds& thresholds,
                  const std::string& plan) {
  const detail::Tuning tuning{"", {{trials.front().problem.device.kind, thresholds}}};
  Summary summary;
  double log_sum = 0;
  for (const Trial& trial : trials) {
    if (trial.plan != plan) continue;
    detail::Problem problem = trial.problem;
    problem.tuning = &tuning;
    const auto chosen = trial.times_us.find(choose(problem, plan));
    const bool timed = chosen != trial.times_us.end();
    const auto [best, slowest] =
        std::minmax_element(trial.times_us.begin(), trial.times_us.end(),
                            [](const auto& a, const auto& b) { return a.second < b.second; });
    const double ratio = summary.ratios[&trial] = best->second / (timed ? chosen : slowest)->second;
    log_sum += std::log(ratio);
    summary.score = std::exp(log_sum / static_cast<double>(summary.ratios.size()));
    summary.untimed += timed ? 0 : 1;
    summary.near_best += timed && ratio * tolerance >= 1 ? 1 : 0;
    if (ratio < summary.worst) {
      summary.worst = ratio;
      summary.worst_title = trial.title;
    }
  }
  return summary;
}

Thresholds fit(const std::vector<Trial>& trials, Thresholds thresholds) {
  while (const auto moved = best_move(trials, thresholds)) thresholds = *moved;
  return thresholds;
}

}  // namespace rowfold::tuner
