// The kernels that options.tune times. These rules only leave out what cannot win, so they are far
// looser than the selector's own.
#include "rules.hpp"

#include <algorithm>
#include <iomanip>
#include <locale>
#include <sstream>
#include <utility>

namespace rowfold::detail {
namespace {

std::vector<AnyKernel> rivals(const Problem& problem, const Options& options) {
  const Statistics& rows = problem.statistics;
  const bool lane_per_row = padding(problem) < 2;
  std::vector<AnyKernel> kernels;
  if (problem.device.gpu()) {
    kernels = {options.live_pattern ? AnyKernel(CheckedTiles{}) : Tiles{}, MergePath{}};
    if (lane_per_row) kernels.emplace_back(LanePerVector{});
    // One row must not take much longer than the rest of the device needs for all others.
    const std::int64_t warp_share = rows.nnz / (std::int64_t{32} * problem.device.processors);
    if (rows.longest <= std::max<std::int64_t>(warp_share, 256)) kernels.emplace_back(TeamPerRow{});
    if (lane_per_row && rows.longest <= 64)
      kernels.insert(kernels.end(), {RowPerThread{}, Slices{}});
    if (!lane_per_row) kernels.emplace_back(NnzAtomic{});
  } else {
    kernels = {PlainRows{}};
    if (lane_per_row) kernels.emplace_back(RowPerThread{});
  }
  if (options.pack && (lane_per_row || rows.spread < rows.mean())) kernels.emplace_back(Sell{});
  if (options.pack && rows.locality < 0.5) kernels.emplace_back(Panels{});
  return kernels;
}

std::string title_of(const Choice& choice) {
  const std::string strategy = traits_of(choice.kernel).strategy;
  std::string words = choice.name() + (strategy.empty() ? "" : " by " + strategy);
  const auto* tiles = std::get_if<Tiles>(&choice.kernel);
  if (tiles != nullptr && tiles->narrow) words += " with 16-bit columns";
  if (choice.route == Route::scatter && strategy.empty()) words += " with atomics";
  if (choice.route == Route::pattern) words += " on a pattern";
  return words;
}

}  // namespace

void add_rivals(const Request& request, std::vector<Choice>& choices) {
  const auto add = [&](const AnyKernel& rival) {
    const auto same = [&](const Choice& known) { return known.kernel.index() == rival.index(); };
    if (request.options.live_pattern && !traits_of(rival).has(follows)) return;
    if (std::none_of(choices.begin(), choices.end(), same))
      choices.push_back({rival, "options.tune tries it"});
  };
  for (const AnyKernel& blank : rivals(request.problem, request.options))
    add(configured(blank, request));
  if (has_real_routines(request.problem) && request.route != Route::pattern)
    add(on_cpu::row_blocks(request, true));
}

std::string describe_trial(const std::vector<Timed>& times) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::fixed << std::setprecision(1) << "no kernel timed on this matrix was clearly faster";
  const char* separator = " (";
  for (const auto& [choice, seconds] : times) {
    text << std::exchange(separator, ", ") << title_of(*choice) << ' ' << seconds * 1e6 << " us";
  }
  return text.str() + ")";
}

}  // namespace rowfold::detail
