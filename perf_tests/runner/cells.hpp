// What the overview and the full table spell alike.
#pragma once

#include "runner/results.hpp"

#include <fmt/format.h>

#include <string>

namespace rowfold::bench {

inline std::string three_digits(double value) {
  const int decimals = (value < 100 ? 1 : 0) + (value < 10 ? 1 : 0);
  return fmt::format("{:.{}f}", value, decimals);
}

inline std::string percent(double part, double whole) {
  return fmt::format("{:.0f}%", 100 * part / whole);
}

/// Empty where a peer does not tell.
inline std::string memory_cell(const Case& one, const Result& result) {
  const auto& bytes = result.choice.extra_bytes;
  if (!bytes) return "";
  return percent(static_cast<double>(*bytes), static_cast<double>(one.problem.matrix_bytes()));
}

inline std::string speed_up_cell(const Case& one, const Result& result) {
  const auto speed_up = one.speed_up(result);
  return speed_up ? fmt::format("{:.2f}x", *speed_up) : "";
}

inline std::string end_row(std::string cells) {
  cells.erase(cells.find_last_not_of(' ') + 1);
  return cells + '\n';
}

inline std::string title(const Case& one) {
  const Problem& problem = one.problem;
  std::string own;
  for (const Result& result : one.results) {
    if (result.own_values)
      own = one.results.front().own_values ? "own values, " : "own values to compress, ";
  }
  return fmt::format("\n{}{}: {} x {}, {} entries, {}, {}mode {}\n", one.matrix,
                     one.group == "other" ? "" : " (" + one.group + ")", problem.rows, problem.cols,
                     problem.nnz, name_of(problem.precision), own, problem.product.spec());
}

inline std::string untimed_row(const std::string& name, const Result& result) {
  const char* const fault = result.outcome == Outcome::wrong ? "WRONG" : "FAILED";
  return fmt::format("  {:<24}{}: {}\n", name,
                     result.outcome == Outcome::declined ? "skipped" : fault, result.cause);
}

}  // namespace rowfold::bench
