// Each kernel's launch parameters. Those that only a GPU's kernels have are in gpu_parameters.cpp.
#include "rules.hpp"

#include <rowfold/detail/core/formats.hpp>

#include <algorithm>
#include <cmath>
#include <type_traits>

namespace rowfold::detail {
namespace {

/// Packed plans stay within this many times the matrix's bytes.
constexpr double packed_budget = 1.6;

/// A stored transpose holds the matrix and a refresh map before it holds any 16-bit columns.
bool has_room_to_narrow(const Request& request) {
  const Problem& problem = request.problem;
  const double per_entry = problem.offset_bytes + 2.5;
  const double bytes =
      matrix_bytes(problem) + per_entry * static_cast<double>(problem.statistics.nnz);
  return fits_int(problem.statistics) &&
         (request.route != Route::stored || bytes <= packed_budget * matrix_bytes(problem));
}

int lanes_for(double mean, const Device& device) {
  constexpr int entries_per_lane = 8;
  int lanes = 2;
  while (lanes < device.lanes && lanes * entries_per_lane < mean) lanes *= 2;
  return lanes;
}

/// About 4,096 entries share a table of values. More would seldom fit its codes in a byte.
int part_shift_for(double entries_per_unit) {
  constexpr double most_entries = 5000;
  int shift = 0;
  while (entries_per_unit * (2 << shift) <= most_entries) ++shift;
  return shift;
}

/// All but the first row of a block repeat the row above.
int block_size(const Statistics& rows) {
  return static_cast<int>(
      std::lround(1 / std::max(1 - rows.repeated_rows, 1.0 / MirroredBlocks::largest)));
}

/// How a CPU's threads divide a matrix, as measured on 16 Xeon cores with AVX-512.
Tiles cpu_tiles(const Problem& problem, bool by_segments) {
  const Device& device = problem.device;
  Tiles tiles;
  // Single loads take whole columns straight from memory. On an Ice Lake core, decoding 16 bits
  // first added up to 70% in float, and came out about even in double.
  tiles.narrow = device.gathers && !stays_in_cache(problem) && problem.statistics.pages < 16;
  // Every thread gets the same number of spans. A span's pages must be few enough for 16 bits.
  const std::int64_t items = problem.statistics.rows + problem.statistics.nnz;
  const std::int64_t share = divide_up(items, items < least_threaded_work ? 1 : device.processors);
  const std::int64_t spans_each = 1 + share / (tiles.narrow || !by_segments ? 2048 : 65536);
  tiles.spans = {std::max<std::int64_t>(divide_up(share, spans_each), 256), PlainRows::long_row};
  return tiles;
}

struct Configurer {
  const Request& request;
  const Problem& problem = request.problem;
  const Statistics& rows = problem.statistics;
  const Device& device = problem.device;

  /// A kernel that is not listed here keeps its default parameters.
  template <class Other>
  void operator()([[maybe_unused]] Other& kernel) const {
    if constexpr (std::is_base_of_v<PlainRows, Other>) {
      constexpr Investment copying{4, 0.25};
      kernel.has_long_rows = rows.longest > PlainRows::long_row;
      kernel.keeps_int_columns = problem.ordinal_bytes == 8 && has_routines(problem) &&
                                 !request.options.live_pattern && repays(request.options, copying);
    }
  }

  void operator()(TeamPerRow& kernel) const {
    kernel.lanes = rows.mean() > 1024 ? 0 : lanes_for(rows.mean(), device);
  }

  void operator()(BlockRows& kernel) const {
    const int values = problem.block * problem.block;
    kernel.lanes =
        rows.mean() < 8 ? 1 : std::max(lanes_for(rows.mean(), device), values > 16 ? 4 : 2);
    if (!device.gpu()) return;
    const bool fills_a_warp = rows.mean() >= 8 && rows.mean() * values >= 100;
    kernel.by_warps = values <= device.lanes && (fills_a_warp || rows.spread > rows.mean());
    if (request.options.deterministic) return;
    kernel.long_row =
        std::max({2048 / values, static_cast<int>(std::min(4 * rows.mean(), 4096.0)), 32});
    if (rows.longest <= kernel.long_row) kernel.long_row = INT64_MAX;
  }

  void operator()(CodedValues& kernel) const {
    (*this)(static_cast<Tiles&>(kernel));
    kernel.by_warps = device.gpu();
    if (!device.gpu()) {
      // On 16 Xeon cores, looking codes up took longer than reading the values that they replace.
      // Only parts of one value paid.
      kernel.most_share = 0.05;
      kernel.spans.length = longest_coded_span - kernel.spans.long_row;
    }
    kernel.part_shift = part_shift_for(static_cast<double>(kernel.spans.length));
  }

  void operator()(CodedSlices& kernel) const {
    kernel.by_warps = device.gpu();
    kernel.part_shift = part_shift_for(std::max(rows.mean(), 1.5) * device.lanes);
    // A GPU waits on short rows however few places they have, and longer if they are sorted.
    const bool waits = device.gpu() && rows.mean() < 8;
    kernel.sort_rows = worth_sorting(problem) && !waits;
    if (waits && !fits_in_cache(problem, 3)) kernel.run_shift = rows.mean() < 6 ? 2 : 1;
  }

  void operator()(MirroredBlocks& kernel) const { kernel.size = block_size(rows); }

  void operator()(HostMirroredBlocks& kernel) const {
    kernel.size = block_size(rows);
    kernel.shares = device.processors;
  }

  void operator()(RowClasses& kernel) const {
    while (kernel.slots > 1 && kernel.slots * std::int64_t{8} > rows.rows) kernel.slots /= 2;
    // Which rows find no room varies from run to run.
    if (request.options.deterministic) kernel.most_strays = 0;
  }

  void operator()(LanePerVector& kernel) const { kernel = gpu_lanes(request); }

  void operator()(MergePath& kernel) const {
    kernel.span = device.gpu() ? gpu_share(problem) : cpu_tiles(problem, false).spans.length;
    kernel.cuts_rows = rows.longest > MergePath::long_row;
  }

  void operator()(Tiles& kernel) const {
    kernel = device.gpu() ? gpu_tiles(request) : cpu_tiles(problem, false);
    kernel.narrow = kernel.narrow && has_room_to_narrow(request);
  }

  void operator()(CheckedTiles& kernel) const {
    (*this)(static_cast<Tiles&>(kernel));
    kernel.narrow = false;
    kernel.banded = kernel.banded && problem.use.y_bytes <= 4;  // Wider sums would spill.
    kernel.only_scatters = request.route == Route::scatter;
    if (kernel.only_scatters) kernel.spans.long_row = 0;
  }

  void operator()(SegmentedRows& kernel) const {
    (*this)(static_cast<PlainRows&>(kernel));
    const Tiles tiles = cpu_tiles(problem, true);
    kernel.spans = tiles.spans;
    kernel.narrow = tiles.narrow && has_room_to_narrow(request);
  }

  void operator()(PrivateSums& kernel) const {
    kernel.shares = device.processors;
    kernel.sum_bytes = problem.use.y_bytes;
  }

  void operator()(Slices& kernel) const {
    kernel.stage_values = device.gpu() && rows.longest > 8 && rows.longest <= 40;
  }

  void operator()(Sell& kernel) const {
    kernel.sort_rows = worth_sorting(problem);
    // With room to spare in the cache, a step that gathers takes as long as three along a diagonal.
    kernel.favours_diagonals = !device.gpu() && !kernel.sort_rows && fits_in_cache(problem, 0.25);
  }

  void operator()(TeamPerGroup& kernel) const { kernel = gpu_groups(problem); }

  void operator()(Panels& kernel) const {
    if (device.gpu()) {
      constexpr int scratch_bytes = 31 * 1024, entries_per_team = 8192;
      kernel.panel_slots = std::min(scratch_bytes / problem.use.y_bytes, max_panel_slots);
      kernel.teams = static_cast<int>(std::clamp<std::int64_t>(
          rows.nnz / entries_per_team, 1, std::int64_t{2} * device.processors));
    } else {
      kernel.panel_slots = max_panel_slots;
      kernel.teams = rows.nnz < least_threaded_work ? 1 : device.processors;
    }
  }
};

}  // namespace

AnyKernel configured(AnyKernel kernel, const Request& request) {
  std::visit(Configurer{request}, kernel);
  return kernel;
}

}  // namespace rowfold::detail
