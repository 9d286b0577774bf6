#include "runner/table.hpp"

#include "runner/cells.hpp"
#include "runner/levels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace rowfold::bench {
namespace {

constexpr const char* row_format = "  {:<24}{:>10}{:>8}{:>7}{:>10}{:>11}{:>8}{:>11}  {}";

template <class... Cells>
std::string row(const Cells&... cells) {
  return end_row(fmt::format(row_format, cells...));
}

bool shows_choice(const Result& result) {
  return !result.choice.kernel.empty() && result.contender != "kernel/" + result.choice.kernel;
}

std::string timed_row(const Case& one, const Result& result, const Machine& machine) {
  const auto break_even = one.break_even_calls(result);
  const bool sets_up = result.setup_us > 0;
  return row(result.contender, three_digits(result.time_us()), three_digits(one.gbps(result)),
             percent(one.gbps(result), machine.bandwidth_gbps), speed_up_cell(one, result),
             sets_up ? three_digits(result.setup_us) : "",
             result.choice.extra_bytes > 0U ? memory_cell(one, result) : "",
             sets_up && break_even ? fmt::format("{:.0f}", *break_even) : "",
             shows_choice(result) ? result.choice.kernel : "");
}

double geometric_mean(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += std::log(value);
  return std::exp(sum / static_cast<double>(values.size()));
}

/// float and double share a score.
std::string product_of(const Case& one) {
  const Precision precision = one.problem.precision;
  return one.problem.product.spec() +
         (is_real(precision) ? "" : std::string(", ") + name_of(precision));
}

std::string summary_line(const std::vector<Case>& cases, const std::string& product,
                         const char* contender, const char* label) {
  std::map<std::string, std::vector<double>> by_group;
  double worst = std::numeric_limits<double>::infinity();
  std::string worst_case;
  for (const Case& one : cases) {
    const Result* const result = one.find(contender);
    if (result == nullptr || product_of(one) != product) continue;
    const auto speed_up = one.speed_up(*result);
    if (!speed_up) continue;
    by_group[one.group].push_back(*speed_up);
    if (*speed_up < worst) {
      worst = *speed_up;
      worst_case =
          fmt::format("{} ({}, {})", one.matrix, one.group, name_of(one.problem.precision));
    }
  }
  if (by_group.empty()) return {};
  std::vector<double> means;
  means.reserve(by_group.size());
  for (const auto& group : by_group) means.push_back(geometric_mean(group.second));
  return fmt::format("  {:<18}{:.2f}x; worst {:.2f}x on {}\n", label, geometric_mean(means), worst,
                     worst_case);
}

}  // namespace

std::string heading(const Machine& machine, const std::vector<Library>& libraries) {
  std::string text = fmt::format("{}, {}", machine.device, machine.backend);
  if (!machine.is_gpu) text += fmt::format(" on {} thread(s)", machine.threads);
  text += fmt::format("; {} bandwidth {} GB/s\nkokkos {}", machine.bandwidth_kind(),
                      three_digits(machine.bandwidth_gbps), machine.kokkos_version);
  for (const Library& library : libraries) {
    text += fmt::format(", {} {}", library.name, library.version);
  }
  return text + '\n';
}

std::string table(const Case& one, const Machine& machine) {
  std::string text = title(one);
  text += row("contender", "time us", "GB/s", machine.bandwidth_kind(), "speed-up", "set-up us",
              "extra", "break-even", "choice");
  for (const Result& result : one.results) {
    text +=
        result.timed() ? timed_row(one, result, machine) : untimed_row(result.contender, result);
  }
  for (const Result& result : one.results) {
    if (shows_choice(result)) {
      text += fmt::format("  Why {} chose {}: {}\n", result.contender, result.choice.kernel,
                          result.choice.reason);
    }
  }
  return text;
}

std::string summary(const std::vector<Case>& cases, bool full) {
  std::vector<std::string> products;
  for (const Case& one : cases) {
    const std::string product = product_of(one);
    if (std::count(products.begin(), products.end(), product) == 0) products.push_back(product);
  }
  std::string text;
  for (const std::string& product : products) {
    std::string lines;
    for (const Level& level : levels) {
      lines += summary_line(cases, product, level.contender, full ? level.contender : level.label);
    }
    if (lines.empty()) continue;
    text +=
        fmt::format("\nGeometric mean over each case's fastest peer, mode {}\n{}", product, lines);
  }
  return text;
}

}  // namespace rowfold::bench
