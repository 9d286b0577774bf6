// rowfold-tune: prints a tuning file, with a report of the fit in its comments.
#include "selector/tuning.hpp"
#include "tools/support/program.hpp"
#include "tuner/evidence.hpp"
#include "tuner/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace rowfold::tuner {
namespace {

using detail::Thresholds;

constexpr const char* usage = R"(Usage: rowfold-tune [--from TUNING] RESULTS.json... > FILE

Fits the selector's thresholds to what `rowfold-bench --json` measured on one device, and prints a
tuning file. The library reads the file that ROWFOLD_TUNING names.

  --from TUNING  Start from this file's thresholds, and not from the built-in ones
)";

std::string report(const std::vector<Trial>& trials, const Thresholds& start,
                   const Thresholds& fitted) {
  const auto row = [](const auto&... cells) {
    std::string text = fmt::format("# {:<13}{:<12}{:<7}{:<12}{:<9}{}", cells...);
    // A matrix's name may hold anything, and must stay within its comment.
    std::replace_if(
        text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; }, ' ');
    return text + '\n';
  };
  std::string text = row("contender", "thresholds", "score", "within 5%", "untimed", "worst");
  for (const char* plan : plans) {
    for (const auto& [when, thresholds] : {std::pair{"before", start}, {"after", fitted}}) {
      const Summary own = summarise(trials, thresholds, plan);
      if (own.ratios.empty()) continue;
      text += row(plan, when, fmt::format("{:.3f}", own.score),
                  fmt::format("{} of {}", own.near_best, own.ratios.size()), own.untimed,
                  fmt::format("{:.2f} ({})", own.worst, own.worst_title));
    }
  }
  return text;
}

std::string section(detail::DeviceKind kind, const Thresholds& start, const Thresholds& fitted) {
  std::string text = fmt::format("[{}]\n", name_of(kind));
  for (const detail::Key& key : keys_of(kind)) {
    const double before = start.*key.member, after = fitted.*key.member;
    text += fmt::format("{} = {}", key.name, after);
    text += after == before ? "\n" : fmt::format("  # moved from {}\n", before);
  }
  return text;
}

Thresholds starting_point(const std::optional<std::string>& path, detail::DeviceKind kind) {
  if (!path) return built_in(kind);
  const detail::Tuning tuning = detail::read_tuning(*path);
  if (tuning.sections.count(kind) > 0) return tuning.sections.at(kind);
  throw std::runtime_error(fmt::format("{} has no [{}] section", *path, name_of(kind)));
}

std::string run(const std::vector<std::string>& arguments) {
  std::vector<std::string> results;
  std::optional<std::string> from;
  for (auto next = arguments.begin(); next != arguments.end(); ++next) {
    if (*next == "--help" || *next == "-h") return usage;
    if (*next == "--from") {
      if (++next == arguments.end()) throw tools::UsageError("--from needs a tuning file");
      from = *next;
    } else if (next->rfind('-', 0) == 0) {
      throw tools::UsageError("there is no option " + *next);
    } else {
      results.push_back(*next);
    }
  }
  if (results.empty()) throw tools::UsageError("name a results file");
  const Evidence evidence = read_evidence(results);
  const detail::DeviceKind kind = evidence.trials.front().problem.device.kind;
  const Thresholds start = starting_point(from, kind), fitted = fit(evidence.trials, start);
  return fmt::format("{}\n# Fitted on {}.\n{}\n{}", detail::tuning_header, evidence.device_name,
                     report(evidence.trials, start, fitted), section(kind, start, fitted));
}

}  // namespace
}  // namespace rowfold::tuner

int main(int argc, char** argv) {
  return rowfold::tools::run_program("rowfold-tune", [&] {
    std::cout << rowfold::tuner::run({argv + 1, argv + argc});
    return rowfold::tools::done;
  });
}
