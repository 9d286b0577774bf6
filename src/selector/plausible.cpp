// The kernels that options.tune times. These rules only leave out what cannot win, so they are far
// looser than the selector's own.
#include "shapes.hpp"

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
    kernels = {RowBlocks{}};
    if (lane_per_row) kernels.emplace_back(RowPerThread{});
  }
  if (options.pack && (lane_per_row || rows.spread < rows.mean())) kernels.emplace_back(Sell{});
  if (options.pack && rows.locality < 0.5) kernels.emplace_back(Panels{});
  return kernels;
}

bool has_private_sums(const AnyKernel& kernel) {
  const auto* blocks = std::get_if<RowBlocks>(&kernel);
  return blocks != nullptr && blocks->private_shares > 0;
}

bool is_segmented(const AnyKernel& kernel) {
  const auto* blocks = std::get_if<RowBlocks>(&kernel);
  return blocks != nullptr && (blocks->segmented || blocks->loop == simd::Loop::scanned);
}

std::string variant(const Candidate& candidate) {
  std::string words;
  if (is_segmented(candidate.kernel)) words += " by segments";
  const auto* tiles = std::get_if<Tiles>(&candidate.kernel);
  if (tiles != nullptr && tiles->layout.narrow) words += " with 16-bit columns";
  if (candidate.route == Route::scatter) {
    words += has_private_sums(candidate.kernel) ? " with private sums" : " with atomics";
  }
  if (candidate.route == Route::pattern) words += " on a pattern";
  return words;
}

}  // namespace

std::vector<Candidate> plausible(const Problem& problem, const Options& options, Route route) {
  std::vector<Candidate> candidates = select(problem, options, route);
  if (problem.block > 1) return candidates;
  // A packed plan reads a stored transpose faster than a pattern, whatever the kernel.
  if (route == Route::scatter || (route == Route::pattern && options.pack)) return candidates;

  const auto add = [&](const AnyKernel& rival) {
    const auto same = [&](const Candidate& known) {
      return known.kernel.index() == rival.index() &&
             is_segmented(known.kernel) == is_segmented(rival);
    };
    if (std::any_of(candidates.begin(), candidates.end(), same)) return;
    candidates.push_back({rival, route, "options.tune tries it"});
  };
  for (const AnyKernel& blank : rivals(problem, options)) {
    if (options.live_pattern && !traits_of(blank).has(KernelTraits::follows)) continue;
    AnyKernel rival = shaped(blank, {problem, options, route});
    add(rival);
    auto* blocks = std::get_if<RowBlocks>(&rival);
    if (blocks != nullptr && has_real_routines(problem) && route != Route::pattern) {
      const bool segmented = !is_segmented(rival);
      blocks->segmented = segmented && !options.live_pattern;
      blocks->loop = segmented && options.live_pattern ? simd::Loop::scanned : simd::Loop::plain;
      add(rival);
    }
  }
  return candidates;
}

std::string describe_trial(const std::vector<Timed>& times) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::fixed << std::setprecision(1) << "no kernel timed on this matrix was clearly faster";
  const char* separator = " (";
  for (const auto& [candidate, seconds] : times) {
    text << std::exchange(separator, ", ") << candidate.name() << variant(candidate) << ' '
         << seconds * 1e6 << " us";
  }
  return text.str() + ")";
}

}  // namespace rowfold::detail
