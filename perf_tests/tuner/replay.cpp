#include "tuner/replay.hpp"

#include "runner/selector_inputs.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace rowfold::tuner {
namespace {

Outcome outcome_of(const Trial& trial, const std::string& method) {
  const auto [best, slowest] =
      std::minmax_element(trial.times_us.begin(), trial.times_us.end(),
                          [](const auto& a, const auto& b) { return a.second < b.second; });
  const auto chosen = trial.times_us.find(method);
  const bool timed = chosen != trial.times_us.end();
  return {best->second / (timed ? chosen->second : slowest->second), timed};
}

Loop loop_of(const detail::AnyKernel& kernel) {
  if (std::holds_alternative<detail::DenseRows>(kernel)) return Loop::dense;
  return std::holds_alternative<detail::SegmentedRows>(kernel) ? Loop::segments : Loop::plain;
}

}  // namespace

std::string choose(const Trial& trial, const detail::Tuning* tuning) {
  detail::Problem problem = trial.problem;
  problem.tuning = tuning;
  const Options options = trial.plan == 0 ? Options() : bench::packed_options();
  const detail::AnyKernel kernel = first_choice(problem, options);
  return method_of(traits_of(kernel).name, loop_of(kernel));
}

const Outcomes& Replay::under(const detail::Thresholds& thresholds) {
  const detail::DeviceKind kind = evidence_.device.kind;
  std::vector<double> values;
  for (const detail::Key& key : keys_of(kind)) values.push_back(thresholds.*key.member);
  Outcomes& outcomes = known_[values];
  if (outcomes.empty()) {
    const detail::Tuning tuning{"", {{kind, thresholds}}};
    for (const Trial& trial : evidence_.trials) {
      outcomes.push_back(outcome_of(trial, choose(trial, &tuning)));
    }
  }
  return outcomes;
}

Summary Replay::summarise(const Outcomes& outcomes, int plan,
                          std::optional<int> family_left_out) const {
  struct Mean {
    double log_sum = 0;
    int count = 0;

    void add(double ratio) {
      log_sum += std::log(ratio);
      ++count;
    }
    double value() const { return count == 0 ? 1 : std::exp(log_sum / count); }
  };

  Summary summary;
  std::vector<Mean> groups(evidence_.groups);
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const Trial& trial = evidence_.trials[i];
    if (trial.plan != plan || trial.family == family_left_out) continue;
    const auto [ratio, timed] = outcomes[i];
    summary.untimed += timed ? 0 : 1;
    if (!trial.contested()) continue;
    ++summary.cases;
    summary.near_best += timed && ratio * tolerance >= 1 ? 1 : 0;
    groups[trial.group].add(ratio);
    if (ratio < summary.worst) {
      summary.worst = ratio;
      summary.worst_trial = &trial;
    }
  }
  Mean whole;
  for (const Mean& group : groups) {
    if (group.count > 0) whole.add(group.value());
  }
  summary.score = whole.value();
  return summary;
}

}  // namespace rowfold::tuner
