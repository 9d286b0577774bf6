#include "runner/advice.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace rowfold::bench {
namespace {

/// A plan may leave its permission to copy unused, and then differs only by noise.
bool run_alike(const Result& a, const Result& b) {
  return !a.choice.kernel.empty() && a.choice.kernel == b.choice.kernel &&
         a.choice.strategy == b.choice.strategy && a.choice.extra_bytes == b.choice.extra_bytes;
}

}  // namespace

Gain gain_of(const Result& result, const Result& rival) {
  std::vector<double> ratios(std::min(result.samples_us.size(), rival.samples_us.size()));
  for (std::size_t round = 0; round < ratios.size(); ++round) {
    ratios[round] = rival.samples_us[round] / result.samples_us[round];
  }
  std::sort(ratios.begin(), ratios.end());
  // Each ratio falls below the true median as a coin falls, whatever the shape of the noise.
  constexpr double deviations_for_99_percent = 2.576;
  const auto count = static_cast<double>(ratios.size());
  const auto outliers = static_cast<std::size_t>(
      std::max(0.0, (count - deviations_for_99_percent * std::sqrt(count)) / 2));
  return {ratios[outliers], ratios[ratios.size() - 1 - outliers]};
}

std::optional<Advice> advise(const Case& one) {
  for (std::size_t lower = 0; lower < levels.size(); ++lower) {
    const Result* const simpler = one.find(levels[lower].contender);
    if (simpler == nullptr) continue;
    Advice advice{&levels[lower], {}};
    bool beaten = false;
    for (std::size_t higher = lower + 1; higher < levels.size(); ++higher) {
      const Result* const result = one.find(levels[higher].contender);
      if (result == nullptr || run_alike(*simpler, *result)) continue;
      const Gain gain = gain_of(*result, *simpler);
      beaten = beaten || gain.least >= worthwhile_gain;
      if (gain.most >= worthwhile_gain) advice.doubts.push_back({&levels[higher], gain});
    }
    if (!beaten) return advice;
  }
  return std::nullopt;
}

}  // namespace rowfold::bench
