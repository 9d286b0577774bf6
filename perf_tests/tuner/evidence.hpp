// The benchmark's results, as choices that the selector had to make.
#pragma once

#include <rowfold/detail/plan/selector.hpp>

#include <array>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace rowfold::tuner {

/// The contenders whose choices are fitted. Only the second may pack.
inline constexpr std::array plans{"plan", "plan-packed"};

/// A kernel's name and strategy. The times of two strategies differ as much as two kernels' do.
using Method = std::pair<std::string, std::string>;

/// One plan's choice for one matrix and scalar type.
struct Trial {
  std::string plan, title;
  /// Shared by a matrix and its enlarged form, and by all matrices of one generator.
  std::string family;
  detail::Problem problem;
  /// The time of each method that the plan may use, and that was timed. There are two or more.
  std::map<Method, double> times_us;
};

struct Evidence {
  /// In quotes, and on one line.
  std::string device_name;
  std::vector<Trial> trials;
};

/// What the selector gives a plan of `plans`, or a contender that names its kernel.
Method choose(const detail::Problem& problem, const std::string& contender);

/// From the runs in mode N with one vector, all of one device. Throws unless there is a trial.
Evidence read_evidence(const std::vector<std::string>& paths);

}  // namespace rowfold::tuner
