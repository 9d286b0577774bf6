// Options in one expression, which C++17 has no syntax for.
#pragma once

#include <rowfold/options.hpp>

#include <string>

namespace rowfold::test {

inline Options packing(Options options = {}) {
  options.pack = true;
  return options;
}

inline Options repeatable(Options options = {}) {
  options.deterministic = true;
  return options;
}

/// As a handle sets them.
inline Options live(Options options = {}) {
  options.live_pattern = true;
  return options;
}

inline Options tuned(Options options = {}) {
  options.tune = true;
  return options;
}

inline Options capped(std::size_t bytes, Options options = {}) {
  options.max_extra_bytes = bytes;
  return options;
}

inline Options named(const std::string& kernel, bool pack = false) {
  Options options;
  options.kernel = kernel;
  options.pack = pack;
  return options;
}

}  // namespace rowfold::test
