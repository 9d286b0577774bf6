// The benchmark's results, as choices that the selector had to make.
#pragma once

#include <rowfold/detail/plan/selector.hpp>

#include <array>
#include <map>
#include <string>
#include <vector>

namespace rowfold::tuner {

/// The contenders whose kernel the selector chooses. Only the second may pack.
inline constexpr std::array plans{"plan", "plan-packed"};

/// One plan's choice for one matrix and scalar type.
struct Trial {
  std::string title;
  int plan = 0;
  int group = 0;
  /// Shared by a matrix and its enlarged form, and by all matrices of one generator.
  int family = 0;
  detail::Problem problem;
  /// The time of each method that the plan may use, and that was timed. Never empty.
  std::map<std::string, double> times_us;
  /// What the plan ran; empty if it was not in the race.
  std::string recorded;

  /// With one time, any choice would look best.
  bool contested() const { return times_us.size() > 1; }
};

struct Evidence {
  std::string device_name;
  detail::Device device;
  int groups = 0;
  int families = 0;
  std::vector<Trial> trials;
};

/// The ways in which row-blocks sums. Their times differ as much as those of two kernels.
enum class Loop { plain, segments, dense };

/// A kernel's name. Each loop of row-blocks counts as a method of its own.
std::string method_of(const std::string& kernel, Loop loop);

/// Merges the files, and keeps mode N with one vector. Throws std::runtime_error, naming the cause.
Evidence read_evidence(const std::vector<std::string>& paths);

}  // namespace rowfold::tuner
