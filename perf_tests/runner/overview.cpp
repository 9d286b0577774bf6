#include "runner/overview.hpp"

#include "runner/advice.hpp"
#include "runner/cells.hpp"
#include "runner/levels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace rowfold::bench {
namespace {

template <class... Cells>
std::string row(const Cells&... cells) {
  return end_row(fmt::format("  {:<24}{:>9} {:<5}{:>9}{:>8}{:>12}{:>12}  {}", cells...));
}

std::string spread_cell(const Result& result) {
  if (result.samples_us.size() < 2) return "";
  return "±" + percent(result.spread_us(), result.time_us());
}

std::string break_even_cell(const Case& one, const Result& result) {
  if (result.setup_us <= 0 || one.find("one-shot") == nullptr) return "";
  const auto calls = one.break_even_calls(result);
  return calls ? fmt::format("{:.0f}", *calls) : "never";
}

std::string level_row(const Case& one, const Level& level) {
  for (const Result& result : one.results) {
    if (result.contender != level.contender || result.outcome == Outcome::declined) continue;
    if (!result.timed()) return untimed_row(level.label, result);
    return row(level.label, three_digits(result.time_us()), spread_cell(result),
               speed_up_cell(one, result), memory_cell(one, result),
               result.refresh_us ? three_digits(*result.refresh_us) : "none",
               break_even_cell(one, result), result.choice.kernel);
  }
  return "";
}

const char* beside_the_peer(const Case& one, const Result& best) {
  const Result* const peer = one.fastest_peer();
  if (peer == nullptr) return "";
  const Gain gain = gain_of(best, *peer);
  if (gain.least > 1) return "";
  return gain.most < 1 ? " The peer is still faster." : " The peer may be as fast.";
}

std::string advice_lines(const Case& one) {
  const auto advice = advise(one);
  if (!advice) return "";
  const Result& best = *one.find(advice->level->contender);
  std::string text;
  for (const auto& [level, gain] : advice->doubts) {
    text += fmt::format(
        "  Too close to tell apart in {} samples: '{}' is {:.2f} to {:.2f} times as fast as "
        "'{}'.\n",
        best.samples_us.size(), level->label, gain.least, gain.most, advice->level->label);
  }
  return text + fmt::format("  Best: {}.{}\n", advice->level->advice, beside_the_peer(one, best));
}

}  // namespace

std::string weak_peer_note(const Machine& machine, const std::vector<Library>& libraries) {
  const auto is_a_vendors = [](const Library& library) {
    return library.name == "mkl" || library.name == "cusparse";
  };
  std::vector<const char*> causes;
  if (machine.backend == "Serial") causes.push_back("this Kokkos is serial");
  if (std::none_of(libraries.begin(), libraries.end(), is_a_vendors)) {
    causes.push_back(machine.is_gpu ? "no vendor's library is timed" : "MKL is not timed");
  }
  if (causes.empty()) return "";
  return fmt::format(
      "\nThe peer is weak, since {}.\n"
      "For a real comparison, set CMAKE_PREFIX_PATH to the Kokkos and Kokkos Kernels that your\n"
      "program uses{}, and run scripts/bench.\n",
      fmt::join(causes, " and "), machine.is_gpu ? "" : " and MKL_ROOT to MKL");
}

std::string overview(const Case& one) {
  std::string text = title(one) + row("", "time us", "", "speed-up", "memory", "refresh us",
                                      "break-even", "kernel");
  if (const Result* const peer = one.fastest_peer()) {
    text += row("peer " + peer->contender, three_digits(peer->time_us()), spread_cell(*peer), "",
                "", "", "", "");
  }
  for (const Level& level : levels) text += level_row(one, level);
  return text + advice_lines(one);
}

}  // namespace rowfold::bench
