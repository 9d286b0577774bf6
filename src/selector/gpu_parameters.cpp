// The GPU kernels' parameters, as measured on an H100.
#include "rules.hpp"

#include <rowfold/detail/core/formats.hpp>

#include <algorithm>
#include <cmath>

namespace rowfold::detail {
namespace {

/// Warps that a processor holds of a kernel with 64 registers a thread.
constexpr std::int64_t resident_warps = 32;

constexpr Investment narrow_columns{3, 0.1};

std::int64_t tile_of(const Device& device) {
  return std::int64_t{device.lanes} * tile_run;
}

/// The entries that the whole device multiplies at once.
std::int64_t wave_of(const Device& device) {
  return tile_of(device) * device.processors * resident_warps * 3 / 4;
}

/// The mean length of the row in which an entry lies.
double row_of_an_entry(const Statistics& rows) {
  return rows.mean() + rows.spread * rows.spread / std::max(rows.mean(), 1.0);
}

/// A span's ends move to the start of a row. This many entries to spare keep that from adding a
/// tile.
double slack(const Statistics& rows, std::int64_t tile, std::int64_t tiles) {
  const double moved = tiles == 1
                           ? 2 * rows.mean() + 8
                           : std::max(rows.mean(), std::min(row_of_an_entry(rows), 48.0)) + 4;
  return std::min({static_cast<double>(rows.longest), static_cast<double>(tile) / 2, moved});
}

Spans spans_for(const Problem& problem) {
  const Statistics& rows = problem.statistics;
  const std::int64_t tile = tile_of(problem.device);
  const bool in_cache = fits_in_cache(problem, 1);
  const bool short_spans = rows.mean() < 16 && (in_cache || rows.spread < rows.mean());
  const int most_tiles = in_cache ? 4 : 3;
  const std::int64_t tiles =
      std::min<std::int64_t>(1 + rows.nnz / wave_of(problem.device), short_spans ? 2 : most_tiles);

  Spans spans;
  // Spans of many empty rows would be the last to finish a short product.
  spans.row_shift = in_cache && rows.empty_rows * 50 > rows.rows ? 0 : 2;
  const double items_per_entry = 1 + 1 / (std::max(rows.mean(), 0.5) * (1 << spans.row_shift));
  double entries = static_cast<double>(tiles * tile) - slack(rows, tile, tiles);
  // A small product of uneven rows waits on x, and half-filled tiles put more warps to work.
  const bool uneven = rows.spread > rows.mean() && rows.longest * 16 < rows.nnz;
  if (uneven && rows.nnz < wave_of(problem.device) * 9 / 8)
    entries = static_cast<double>(tile) * 0.45;
  // Where most rows are cut, each span adds to the wait for the last.
  if (tiles == 1 && row_of_an_entry(rows) > static_cast<double>(4 * tile)) entries *= 2;
  spans.length = std::llround(entries * items_per_entry);
  // Joining a cut row takes about as long as two tiles.
  spans.long_row = tile * std::max<std::int64_t>(rows.longest <= 3 * tile ? 3 : 2, tiles);
  return spans;
}

}  // namespace

std::int64_t gpu_share(const Problem& problem) {
  // Each span starts with a search, so spans are as long as still fills the device.
  const std::int64_t items = problem.statistics.rows + problem.statistics.nnz;
  const std::int64_t tile = std::int64_t{problem.device.lanes} * merge_run;
  const std::int64_t wave = tile * problem.device.processors * resident_warps;
  return tile * std::min<std::int64_t>(1 + items / wave, 6);
}

Tiles gpu_tiles(const Request& request) {
  const Problem& problem = request.problem;
  const Statistics& rows = problem.statistics;
  const Thresholds& limits = built_in(problem.device.kind);
  const bool scattered = is_scattered(problem, limits);

  Tiles tiles;
  tiles.spans = spans_for(problem);
  tiles.narrow =
      !is_cached(problem, limits) && rows.pages < 28 && repays(request.options, narrow_columns);
  tiles.banded = !fits_in_cache(problem, 1) && !scattered && rows.locality < 0.5;
  tiles.reads_ahead = !fits_in_cache(problem, 1) && !scattered && !tiles.banded && rows.mean() < 32;
  tiles.warp_per_vector = rows.nnz * 5 < wave_of(problem.device);
  if (scattered) {  // A pass's vectors must share the cache with the stream of A.
    const auto room = static_cast<std::int64_t>(problem.device.cache_bytes / 3);
    tiles.most_vectors =
        static_cast<int>(std::clamp<std::int64_t>(room / (rows.cols * problem.use.y_bytes), 1, 8));
  }
  return tiles;
}

TeamPerGroup gpu_groups(const Problem& problem) {
  const Statistics& rows = problem.statistics;
  const Device& device = problem.device;
  const auto places = [&](int team) {  // In whole batches, for most rows.
    const double batch = 4.0 * team;
    return batch * std::ceil((rows.mean() + rows.spread / 2) / batch);
  };
  const std::int64_t threads = std::int64_t{device.processors} * resident_warps * device.lanes;
  const std::int64_t groups = rows.rows / TeamPerGroup::tallest;
  int lanes = rows.mean() > 16 ? 8 : 4;
  for (; lanes < device.lanes; lanes *= 2) {
    const bool idle = groups * lanes < 2 * threads && rows.mean() > 4 * lanes;
    if (!idle && places(2 * lanes) > 1.2 * places(lanes)) break;
  }
  return {{}, lanes};
}

LanePerVector gpu_lanes(const Request& request) {
  const Problem& problem = request.problem;
  const Statistics& rows = problem.statistics;
  const Device& device = problem.device;
  const Use& use = problem.use;
  const bool cached = stays_in_cache(problem);
  const bool scattered = has_far_columns(problem);

  LanePerVector kernel;
  // A wider copy of x saves passes over A, but scatters the writes to y and leaves the cache
  // sooner.
  const bool all_at_once = use.interleaved || (rows.mean() >= 32 && !scattered);
  int vectors = 1;
  while (vectors < std::min(use.vectors, all_at_once ? device.lanes : 16)) vectors *= 2;
  kernel.most_vectors = cached ? 32 : 8;
  // A copy of x takes a launch, which a small product would feel.
  constexpr std::int64_t least_copied_terms = 1'800'000;
  if (!use.interleaved && vectors > 1 && request.route != Route::scatter &&
      rows.nnz * use.vectors >= least_copied_terms) {
    kernel.copied_bytes = vectors * use.y_bytes;
  }

  const int bytes = vectors * use.y_bytes;
  const bool bundled = use.interleaved || kernel.copied_bytes > 0;
  kernel.two_bundles = bundled && (bytes >= 128 || (bytes == 64 && !cached && !scattered));
  const int row_of_x =
      std::clamp(bundled ? bytes / (kernel.two_bundles ? 32 : 16) : vectors, 1, device.lanes);

  // Each lane that shares a row adds to the cost of ending it. That pays sooner where the rows are
  // too few to fill the device, or where every entry waits for x.
  const std::int64_t threads = std::int64_t{device.processors} * resident_warps * device.lanes;
  for (int& lanes = kernel.entry_lanes; lanes * row_of_x < device.lanes; lanes *= 2) {
    const bool idle = rows.rows * row_of_x * lanes < 3 * threads / 2;
    const double worth_halving = scattered ? 6 : row_of_x == 1 ? 12 : row_of_x == 2 ? 24 : 48;
    if (idle ? rows.mean() + rows.spread < 5 * lanes : rows.mean() < worth_halving * lanes) break;
  }
  kernel.short_row =
      static_cast<int>(std::clamp(2 * rows.mean(), 32.0 * kernel.entry_lanes, 1024.0));
  if (!request.options.deterministic) {
    const std::int64_t warp_share = rows.nnz / (device.processors * resident_warps * 4);
    kernel.long_row = std::max<std::int64_t>({std::min<std::int64_t>(warp_share, 2048),
                                              128 * device.lanes / row_of_x, kernel.short_row});
  }
  if (rows.longest <= kernel.long_row) kernel.long_row = INT64_MAX;
  return kernel;
}

}  // namespace rowfold::detail
