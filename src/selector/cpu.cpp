// The selector's rules for CPUs. Shapes and set-up costs come from 16 Xeon cores with AVX-512.
#include "rules.hpp"

#include <algorithm>

namespace rowfold::detail {
namespace {

/// Whether the matrix stays in the threads' own caches from one product to the next.
bool is_cached(const Problem& problem, const Thresholds& limits) {
  const Device& device = problem.device;
  return matrix_bytes(problem) <
         limits.cache_share * static_cast<double>(device.cache_bytes) * device.processors;
}

/// Whether nearly every entry fetches its own piece of x from beyond the cache.
bool is_scattered(const Problem& problem, const Thresholds& limits) {
  const Statistics& rows = problem.statistics;
  const auto x_bytes = static_cast<std::size_t>(rows.cols * problem.scalar_bytes);
  return rows.locality < limits.scattered_locality && x_bytes > problem.device.cache_bytes &&
         !is_cached(problem, limits);
}

bool has_only_avx2(const Problem& problem) {
  return problem.device.vector_bits == 256;
}

/// AVX2's scan is dear, and repays only where a loop over each row would mostly start and stop.
bool rows_defeat_a_loop(const Statistics& rows, const Thresholds& limits) {
  return rows.mean() < limits.avx2_tiny_mean ||
         (rows.mean() < limits.avx2_short_mean && !has_even_rows(rows, limits));
}

bool wants_segments(const Problem& problem, const Options& options) {
  const Statistics& rows = problem.statistics;
  const Thresholds& limits = thresholds_for(problem);
  const bool cached = is_cached(problem, limits);
  // On scattered columns the loads of x decide, and the plain loop was measured to be faster.
  if (rows.locality < limits.segments_locality && !cached) return false;
  if (has_only_avx2(problem) && !rows_defeat_a_loop(rows, limits)) return false;
  // Long rows are summed faster one by one, unless 16-bit columns save time on memory.
  const double mean_in_floats = rows.mean() * problem.scalar_bytes / sizeof(float);
  const bool long_rows = mean_in_floats > limits.segments_mean && rows.spread < rows.mean();
  return problem.vector_types && problem.device.vector_bits > 0 && repays(options, 15, 0.2) &&
         !(long_rows && cached);
}

bool wants_slices(const Problem& problem, const Options& options) {
  const Statistics& rows = problem.statistics;
  const Thresholds& limits = thresholds_for(problem);
  if (!problem.vector_types || problem.device.vector_bits == 0 || !repays(options, 60, 0.3))
    return false;
  if (is_scattered(problem, limits)) return false;
  // A slice is never shared between threads.
  const std::int64_t slice = rows.longest * problem.device.lanes;
  if (rows.nnz >= least_threaded_work && slice * problem.device.processors * 2 > rows.nnz) {
    return false;
  }
  // Its rivals are slower on short rows than with AVX-512, so more padding pays.
  if (has_only_avx2(problem) && rows.mean() < limits.avx2_short_mean && rows.spread < rows.mean() &&
      padding(problem) < limits.avx2_sell_padding) {
    return true;
  }
  if (rows.mean() < limits.sell_mean) return false;
  return padding(problem) < limits.sell_padding ||
         (has_even_rows(rows, limits) && rows.repeated_rows > limits.sell_repeated &&
          !is_cached(problem, limits));
}

std::vector<Choice> rank(const Problem& problem, const Options& options, Route route) {
  std::vector<Choice> choices;
  if (options.pack && is_scattered(problem, thresholds_for(problem)) && !options.deterministic &&
      repays(options, 90, 0.3)) {
    choices.push_back({"panels", "the columns are scattered, so x is better read in order"});
  }
  if (options.pack && wants_slices(problem, options)) {
    choices.push_back({"sell", "the rows are even, so each can have a lane of a register"});
  }
  if (route != Route::pattern && wants_segments(problem, options)) {
    choices.push_back({"row-blocks", "summing by segments of a register suits these rows"});
  }
  choices.push_back({"row-blocks", "each thread sums an equal share, row by row", true});
  return choices;
}

std::int64_t share_of(std::int64_t items, const Device& device) {
  const std::int64_t threads = items < least_threaded_work ? 1 : device.processors;
  return std::max<std::int64_t>((items + threads - 1) / threads, 1);
}

Shape shape(const Problem& problem, const Options& options, const std::string& kernel) {
  const Statistics& rows = problem.statistics;
  const Device& device = problem.device;
  Shape made;
  made.segmented = kernel == "row-blocks" && wants_segments(problem, options);
  // Single loads take whole columns straight from memory. On an Ice Lake core, decoding 16 bits
  // first added up to 70% in float, and came out about even in double.
  made.narrow = device.gathers && !is_cached(problem, built_in(device.kind)) && rows.pages < 16;
  // Every thread gets the same number of spans. A span's pages must be few enough for 16 bits.
  const std::int64_t share = share_of(rows.rows + rows.first + rows.nnz, device);
  const std::int64_t spans_each =
      made.narrow || !made.segmented ? 1 + share / 2048 : 1 + share / 65536;
  made.span = std::max<std::int64_t>((share + spans_each - 1) / spans_each, 256);
  made.long_row = 1024;
  made.sort_rows = worth_sorting(problem);
  made.panel_slots = max_panel_slots;
  made.teams = rows.nnz < least_threaded_work ? 1 : device.processors;
  return made;
}

bool transposes(const Problem& problem, const Options& options) {
  // One thread scatters without atomics.
  const bool threaded =
      problem.device.processors > 1 && problem.statistics.nnz >= least_threaded_work;
  return threaded ? repays(options, 10, 0.7) : options.pack && repays(options, 30, 0.3);
}

}  // namespace

const Rules& cpu_rules() {
  static constexpr Rules rules{rank, shape, transposes, share_of, "row-blocks"};
  return rules;
}

}  // namespace rowfold::detail
