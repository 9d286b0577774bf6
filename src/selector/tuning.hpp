// The numbers on which the choice of a kernel turns, and the file that replaces them.
#pragma once

#include <rowfold/detail/backend/device.hpp>

#include <array>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace rowfold::detail {

/// As a lower limit, it turns a rule off.
inline constexpr double infinite = std::numeric_limits<double>::infinity();

/// A member's name is its key in a tuning file, so it is kept for good. docs/tuning.md explains
/// each.
struct Thresholds {
  double cache_share = 0;
  double scattered_locality = 0;
  double even_spread = 0;
  double even_longest = 0;
  double sell_mean = 0;
  double sell_padding = 0;
  double sell_repeated = 0;

  // Only for GPUs.
  double sell_shifted = 0;
  double sell_longest = 0;
  double slices_mean = 0;
  double slices_shifted = 0;
  double slices_longest = 0;
  double thread_cache_share = 0;
  double thread_longest = 0;
  double team_mean = 0;
  double atomic_spread = 0;

  // Only for CPUs.
  double segments_locality = 0;
  double segments_mean = 0;

  // Only for CPUs with AVX2 and no more.
  double avx2_tiny_mean = 0;
  double avx2_short_mean = 0;
  double avx2_sell_padding = 0;
};

const Thresholds& built_in(DeviceKind kind);

/// Why the built-in thresholds may not suit this device. Null if they were measured on its like.
const char* doubt_about(const Device& device);

struct Key {
  using Member = double Thresholds::*;

  const char* name;
  Member member;
};

/// The thresholds that the rules for this kind of device read.
std::vector<Key> keys_of(DeviceKind kind);

inline constexpr std::array device_kinds{DeviceKind::cpu, DeviceKind::nvidia, DeviceKind::amd};

/// The name of its section in a tuning file.
const char* name_of(DeviceKind kind);

inline constexpr std::string_view tuning_header = "rowfold-tuning 1";

struct Tuning {
  std::string path;
  std::map<DeviceKind, Thresholds> sections;
};

/// These two throw std::runtime_error, with the path, the line and the cause.
Tuning parse_tuning(std::string_view text, const std::string& path);
Tuning read_tuning(const std::string& path);

}  // namespace rowfold::detail
