// Scores the selector's choices, and moves thresholds for as long as a move clearly gains.
#pragma once

#include "selector/tuning.hpp"
#include "tuner/evidence.hpp"

#include <map>
#include <string>
#include <vector>

namespace rowfold::tuner {

/// How one plan does on its trials.
struct Summary {
  /// The best method's time over the chosen one's. One that was not timed counts as the slowest.
  std::map<const Trial*, double> ratios;
  /// Their geometric mean, and the least.
  double score = 1, worst = 1;
  std::string worst_title = "none";
  int near_best = 0, untimed = 0;
};

Summary summarise(const std::vector<Trial>& trials, const detail::Thresholds& thresholds,
                  const std::string& plan);

detail::Thresholds fit(const std::vector<Trial>& trials, detail::Thresholds thresholds);

}  // namespace rowfold::tuner
