// The ways to use rowfold, each of which asks a little more of the caller than the one before.
#pragma once

#include "runner/selector_inputs.hpp"

#include <rowfold/options.hpp>

#include <array>
#include <string>

namespace rowfold::bench {

struct Level {
  const char* contender;
  const char* label;
  Options (*options)();  ///< Null for the calls that are not a Plan's.
  const char* advice;
};

/// It gains only from a matrix's own values, so the runner treats it apart.
inline constexpr const char* compressed_contender = "plan-compressed";

inline Options compressed_options() {
  Options options = packed_options();
  options.compress = true;
  return options;
}

/// A row here is timed, shown, scored and considered for the advice.
inline constexpr std::array levels{
    Level{"one-shot", "no handle", nullptr, "call spmv without a handle"},
    Level{"handle", "handle", nullptr, "pass a handle, with the default options"},
    Level{"plan", "Plan", [] { return Options(); }, "keep a Plan, with the default options"},
    Level{"plan-packed", "options.pack", packed_options,
          "pass a handle, with options.pack = true and options.expected_calls = 1000000"},
    Level{compressed_contender, "options.compress", compressed_options,
          "pass a handle, with options.compress = true and options.expected_calls = 1000000"},
};

/// The others force a kernel, and would take most of a run's time.
inline bool is_level_or_peer(const std::string& contender) {
  return contender.find('/') == std::string::npos;
}

}  // namespace rowfold::bench
