// Which level to use, as far as the samples can tell.
#pragma once

#include "runner/levels.hpp"
#include "runner/results.hpp"

#include <optional>
#include <vector>

namespace rowfold::bench {

/// A smaller gain is not worth another duty to the caller.
inline constexpr double worthwhile_gain = 1.05;

/// Where a speed-up lies, with a confidence of about 99% from seven samples on.
struct Gain {
  double least;
  double most;
};

/// Compares the samples of each round with each other, so that a busy spell costs both alike.
Gain gain_of(const Result& result, const Result& rival);

struct Advice {
  struct Doubt {
    const Level* level;
    Gain gain;
  };

  /// The lowest level that no higher one surely beats by a worthwhile gain.
  const Level* level;
  /// The higher ones that may.
  std::vector<Doubt> doubts;
};

/// Empty if no level was timed.
std::optional<Advice> advise(const Case& one);

}  // namespace rowfold::bench
