// What a run found.
#pragma once

#include "runner/contender.hpp"
#include "runner/median.hpp"
#include "runner/problem.hpp"

#include <optional>
#include <string>
#include <vector>

namespace rowfold::bench {

enum class Outcome {
  timed,
  declined,  ///< It threw because the problem does not suit it or does not fit.
  failed,    ///< It threw for another reason.
  wrong,
};

struct Result {
  std::string contender;
  bool is_peer = false;
  Outcome outcome = Outcome::timed;
  std::string cause;  ///< Why it was not timed.
  Choice choice;
  double setup_us = 0;
  std::optional<double> refresh_us;
  std::vector<double> samples_us;
  bool own_values = false;

  bool timed() const { return outcome == Outcome::timed; }
  double time_us() const { return median(samples_us); }
  /// Half of the samples lie this near the time.
  double spread_us() const;
};

/// All contenders on one matrix, scalar type and product.
struct Case {
  std::string matrix;
  std::string group;
  Problem problem;  ///< For its sizes. The arrays are gone.
  std::vector<Result> results;

  /// These two give null if no such contender was timed.
  const Result* find(const std::string& contender) const;
  const Result* fastest_peer() const;

  /// The matrix, x and y moved once in the result's time.
  double gbps(const Result& result) const;
  std::optional<double> speed_up(const Result& result) const;
  /// After how many calls the set-up is repaid, against the one-shot call. Empty for never.
  std::optional<double> break_even_calls(const Result& result) const;
};

}  // namespace rowfold::bench
