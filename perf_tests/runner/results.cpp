#include "runner/results.hpp"

#include <cmath>

namespace rowfold::bench {

double Result::spread_us() const {
  const double middle = time_us();
  std::vector<double> distances = samples_us;
  for (double& sample : distances) sample = std::abs(sample - middle);
  return median(distances);
}

const Result* Case::find(const std::string& contender) const {
  for (const Result& result : results) {
    if (result.timed() && result.contender == contender) return &result;
  }
  return nullptr;
}

const Result* Case::fastest_peer() const {
  const Result* fastest = nullptr;
  for (const Result& result : results) {
    if (!result.is_peer || !result.timed()) continue;
    if (fastest == nullptr || result.time_us() < fastest->time_us()) fastest = &result;
  }
  return fastest;
}

double Case::gbps(const Result& result) const {
  return static_cast<double>(problem.moved_bytes()) / result.time_us() / 1e3;
}

std::optional<double> Case::speed_up(const Result& result) const {
  const Result* const peer = fastest_peer();
  if (peer == nullptr) return std::nullopt;
  return peer->time_us() / result.time_us();
}

std::optional<double> Case::break_even_calls(const Result& result) const {
  const Result* const one_shot = find("one-shot");
  if (one_shot == nullptr || one_shot->time_us() <= result.time_us()) return std::nullopt;
  return std::ceil(result.setup_us / (one_shot->time_us() - result.time_us()));
}

}  // namespace rowfold::bench
