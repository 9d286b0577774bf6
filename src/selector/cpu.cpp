// The selector's rules for CPUs. Set-up costs come from 16 Xeon cores with AVX-512.
#include "rules.hpp"

#include <algorithm>

namespace rowfold::detail::on_cpu {
namespace {

constexpr Investment segments_set_up{15, 0.2};
constexpr Investment dense_set_up{6, 0.25};
constexpr Investment blocks_set_up{15, 0.3};
constexpr Investment reordering_set_up{200, 0.4};
constexpr Investment sell_set_up{60, 0.3};
constexpr Investment panels_set_up{90, 0.3};
constexpr Investment private_sums_set_up{1, 0.3};
constexpr Investment transposing_for_threads{10, 0.7};
constexpr Investment transposing_for_one{30, 0.3};

/// The bytes of a row in an interleaved copy of x, or zero if the copy would not repay.
int copied_bytes(const Problem& problem) {
  constexpr int line = 64;
  constexpr std::int64_t least_copied_terms = 200'000;  // Fewer would not repay a second launch.
  const Use& use = problem.use;
  if (use.vectors == 1 || use.interleaved || !use.vector_types || problem.device.vector_bits == 0) {
    return 0;
  }
  const Statistics& rows = problem.statistics;
  if (rows.nnz * use.vectors < least_copied_terms) return 0;
  // On 16 Xeon cores with 12 entries a column, the copy costs time with 4 vectors and saves it with
  // 8. With scattered columns it saves a fifth with 2 vectors, and five sixths with 8.
  const bool reused = use.vectors > 4 && rows.nnz >= 10 * rows.cols;
  const bool far = rows.nnz >= 6 * rows.cols && has_far_columns(problem);
  if (!reused && !far) return 0;
  int bytes = 2 * use.y_bytes;
  while (bytes < line && bytes < use.vectors * use.y_bytes) bytes *= 2;
  return bytes;
}

/// Whether a loop guesses where the rows end. It misses on a prolongator's, although they are even.
bool has_regular_rows(const Statistics& rows, const Thresholds& limits) {
  return has_even_rows(rows, limits) &&
         (rows.shifted_rows > 0.5 || rows.spread < 0.1 * rows.mean());
}

/// AVX2's scan is dear, and repays only where a loop over each row would mostly start and stop.
bool rows_defeat_a_loop(const Problem& problem, const Thresholds& limits) {
  const Statistics& rows = problem.statistics;
  if (has_regular_rows(rows, limits)) {
    return rows.mean() * problem.scalar_bytes / sizeof(float) < limits.avx2_tiny_mean;
  }
  return rows.mean() < std::max(limits.avx2_tiny_mean, limits.avx2_short_mean);
}

/// Whether segments gain although their rows' ends must be found anew in each product. The more
/// alike the rows are, the fewer of its branches a plain loop guesses wrongly.
bool repays_flagging(const Problem& problem, const Thresholds& limits) {
  const Statistics& rows = problem.statistics;
  // Beyond the cache, to narrow 64-bit columns first takes longer than the plain loop does.
  if (problem.ordinal_bytes == 8 && !stays_in_cache(problem)) return false;
  const double mean_in_floats = rows.mean() * problem.use.y_bytes / sizeof(float);
  if (rows.spread > rows.mean()) return rows.mean() < 2 * limits.segments_mean;
  const bool equal = rows.spread < 0.05 * rows.mean();
  const double share =
      problem.use.y_bytes == sizeof(float) ? (equal ? 0.5 : 1) : (equal ? 0.25 : 0.5);
  return mean_in_floats < share * limits.segments_mean;
}

bool wants_slices(const Problem& problem, const Options& options) {
  const Statistics& rows = problem.statistics;
  const Thresholds& limits = thresholds_for(problem);
  if (!has_routines(problem) || !repays(options, sell_set_up)) return false;
  if (is_scattered(problem, limits)) return false;
  // A slice is never shared between threads.
  const std::int64_t slice = rows.longest * problem.device.lanes;
  if (rows.nnz >= least_threaded_work && slice * problem.device.processors * 2 > rows.nnz) {
    return false;
  }
  // On short rows more padding pays, if it costs no time on memory or if AVX2 slows the rivals.
  // On very short rows, to scatter y costs more than slices save.
  const double shortest = has_only_avx2(problem) || rows.shifted_rows > 0.5 ? 3 : 8;
  const bool padding_pays =
      (is_cached(problem, limits) || has_only_avx2(problem)) && rows.mean() >= shortest;
  if (padding_pays && rows.mean() < limits.avx2_short_mean && rows.spread < rows.mean() &&
      padding(problem) < limits.avx2_sell_padding) {
    return true;
  }
  if (rows.mean() < limits.sell_mean) return false;
  // Long rows fill registers by themselves. On a Xeon, slices gained at 43 entries and lost at 104.
  if (rows.mean() > 64 && rows.shifted_rows + rows.repeated_rows < 0.5) return false;
  // Sorted, the rows of coarse levels and of quadratic elements need only a tenth of padding.
  // Within the cache, to scatter their sums then costs more than slices save.
  const bool sorts_well = rows.spread < 0.7 * rows.mean() && rows.shifted_rows < 0.5;
  if (rows.mean() >= 12 && sorts_well && !has_only_avx2(problem) && !is_cached(problem, limits)) {
    return true;
  }
  return padding(problem) < limits.sell_padding ||
         (has_even_rows(rows, limits) && rows.repeated_rows > limits.sell_repeated &&
          !is_cached(problem, limits));
}

bool wants_panels(const Problem& problem, const Options& options) {
  // With an x of up to 8 times a core's L2 cache, panels mostly lost, on a Xeon and on an EPYC.
  // From 16 times on they gained 20 to 75%.
  return x_exceeds(problem, 12) && !options.deterministic &&
         is_scattered(problem, thresholds_for(problem)) && repays(options, panels_set_up);
}

/// Slices fetch each vector by itself, and each complex number. Only on short rows or diagonals
/// does that beat the rows' loop.
bool slices_suit_the_vectors(const Problem& problem) {
  if (problem.use.vectors == 1 && has_real_routines(problem)) return true;
  return problem.statistics.mean() < 8 || problem.statistics.shifted_rows > 0.5;
}

/// What is worth noting of a pattern's dense parts: groups of equal rows, or their dense runs too.
enum class Dense { nothing, groups, runs };

Dense wanted_dense(const Request& request) {
  const Problem& problem = request.problem;
  const Statistics& rows = problem.statistics;
  if (request.route == Route::pattern || !has_real_routines(problem) || rows.mean() < 20 ||
      rows.nnz > UINT32_MAX || !repays(request.options, dense_set_up)) {
    return Dense::nothing;
  }
  // A row that threads share is summed plainly.
  if (rows.rows < std::int64_t{4} * problem.device.processors) return Dense::nothing;
  const bool repeated = rows.repeated_rows > 0.4 && rows.adjacent > 0.7;
  if (request.options.live_pattern) {
    // Beyond the cache, to compare the rows costs as much as the group saves.
    return repeated && !problem.use.interleaved && stays_in_cache(problem) ? Dense::groups
                                                                           : Dense::nothing;
  }
  if (problem.use.interleaved) {
    const bool one_register =
        problem.use.vectors * problem.use.y_bytes * 8 <= problem.device.vector_bits;
    return repeated && one_register ? Dense::groups : Dense::nothing;
  }
  // In the cache, a gather that serves a whole group beats the loads of runs. Beyond it, runs save
  // the bytes of columns.
  if (repeated && problem.device.gathers && stays_in_cache(problem)) {
    return Dense::groups;
  }
  return repeated || rows.adjacent > 0.8 ? Dense::runs : Dense::nothing;
}

bool is_threaded(const Problem& problem) {
  return problem.device.processors > 1 && problem.statistics.nnz >= least_threaded_work;
}

/// A block's column takes one step, however few rows it has. Gathers make the rivals faster, and
/// one for a whole group at least as fast.
bool wants_blocks(const Request& request) {
  const Problem& problem = request.problem;
  const Statistics& rows = problem.statistics;
  if (!has_real_routines(problem)) return false;
  if (problem.device.gathers && wanted_dense(request) == Dense::groups) return false;
  // A group is never shared between threads.
  const std::int64_t group = rows.longest * simd::largest_group;
  if (is_threaded(problem) && group * problem.device.processors * 2 > rows.nnz) return false;
  return has_dense_blocks(request, problem.device.gathers ? 0.58 : 0.25) && rows.mean() >= 8 &&
         repays(request.options, blocks_set_up);
}

/// If x is over `caches` times a core's own.
bool wants_reordering(const Request& request, double caches) {
  return may_be_shuffled(request) && has_routines(request.problem) &&
         x_exceeds(request.problem, caches) && repays(request.options, reordering_set_up);
}

bool wants_private_sums(const Request& request) {
  const Problem& problem = request.problem;
  const Statistics& rows = problem.statistics;
  if (!is_threaded(problem) || !has_routines(problem)) return false;
  // Each vector takes a pass over A, which only scattered columns repay.
  const bool far = has_far_columns(problem);
  const std::int64_t sums = rows.cols * (problem.device.processors - 1);
  // With no transposed pattern to turn to, the rival is atomics. They took 1.5 to 6 times as long
  // where many terms fall in other threads' ranges of y, as those of a small matrix do.
  if (request.options.live_pattern && (stays_in_cache(problem) || rows.locality < 0.6) &&
      (problem.use.vectors == 1 || rows.locality < 0.6) && sums <= 2 * rows.nnz) {
    return true;
  }
  if (problem.use.vectors > 1 && !far) return false;
  // Beyond the cache, 16 Xeon cores beat the pattern with 0.57 sums for each entry, and lost
  // with 1.1. Scattered columns gain most, so those get as much memory as the pattern would take.
  const std::int64_t most_sums = far ? rows.nnz : rows.nnz / 2;
  return sums <= most_sums && repays(request.options, private_sums_set_up);
}

}  // namespace

AnyKernel row_blocks(const Request& request, bool by_segments) {
  if (!by_segments) return configured<PlainRows>(request);
  return configured(request.options.live_pattern ? AnyKernel(ScannedRows()) : SegmentedRows(),
                    request);
}

std::vector<Choice> rank(const Request& request) {
  const Problem& problem = request.problem;
  const Options& options = request.options;
  std::vector<Choice> choices;
  if (const int bytes = copied_bytes(problem)) {
    auto copying = configured<InterleavedRows>(request);
    copying.copied_bytes = bytes;
    choices.push_back({copying, "each entry finds all its vectors in one line of a copy of x"});
  }
  const bool may_pack = request.may_pack() && !problem.use.interleaved;
  const std::int64_t levels = 256 + problem.statistics.nnz / 512;
  if (may_pack && wants_blocks(request)) {
    // A Xeon's cores reach the shared cache far more slowly than an EPYC's.
    if (wants_reordering(request, problem.device.gathers ? 1 : 12))
      choices.push_back(reordered(request, PackedBlocks(), levels));
    choices.push_back({PackedBlocks(), "A is made of dense blocks, whose columns fill a register"});
  } else if (may_pack && wants_reordering(request, problem.statistics.mean() < 10 ? 12 : 2)) {
    choices.push_back(reordered(request, Sell{{}, true}, levels));
  }
  if (may_pack && wants_panels(problem, options)) {
    choices.push_back(
        {configured<Panels>(request), "the columns are scattered, so x is better read in order"});
  }
  const Dense dense = wanted_dense(request);
  // Slices of diagonals need no columns at all.
  const bool slices_lead = dense == Dense::nothing || problem.statistics.shifted_rows > 0.5;
  if (may_pack && slices_lead && slices_suit_the_vectors(problem) &&
      wants_slices(problem, options)) {
    choices.push_back(
        {configured<Sell>(request), "the rows are even, so each can have a lane of a register"});
  }
  if (dense == Dense::runs) {
    auto runs = configured<DenseRows>(request);
    runs.lists_runs = true;
    choices.push_back({runs, "the columns come in dense runs, which need no gathers"});
  } else if (dense == Dense::groups) {
    choices.push_back(
        {configured(options.live_pattern ? AnyKernel(GroupedRows()) : DenseRows(), request),
         "the rows repeat in groups, which fetch x once"});
  }
  if (wants_segments(request) && problem.use.vectors == 1) {
    choices.push_back(
        {row_blocks(request, true), "summing by segments of a register suits these rows"});
  }
  choices.push_back({row_blocks(request, false), "each thread sums an equal share, row by row"});
  return choices;
}

std::vector<Choice> rank_scatterers(const Request& request) {
  const Choice atomically{PlainRows(), why_atomics};
  if (!wants_private_sums(request)) return {atomically};
  return {{configured<PrivateSums>(request),
           "each thread adds into a y of its own, which needs no atomics"},
          atomically};
}

bool transposes(const Request& request) {
  const Problem& problem = request.problem;
  // One thread scatters without atomics.
  if (!is_threaded(problem)) {
    return request.options.pack && repays(request.options, transposing_for_one);
  }
  if (!repays(request.options, transposing_for_threads)) return false;
  // In the cache, passing private sums between 16 Xeon cores took up to six times as long.
  if (request.options.pack || stays_in_cache(problem)) return true;
  // Live values are read through a map, which waits for memory once they outgrow the L3 cache. On
  // two EPYC cores, that took up to 5.4 times as long as atomics.
  constexpr double l3_in_own_caches = 32;
  return !wants_private_sums(request) && fits_in_cache(problem, l3_in_own_caches);
}

bool wants_segments(const Request& request) {
  if (request.route == Route::pattern || request.route == Route::scatter) return false;
  const Problem& problem = request.problem;
  const Statistics& rows = problem.statistics;
  const Thresholds& limits = thresholds_for(problem);
  if (!has_real_routines(problem)) return false;
  // Without gathers, AVX-512's segments lose on even rows of some length, and on regular rows of
  // doubles as AVX2's do.
  const bool loads_singly = !problem.device.gathers && !has_only_avx2(problem);
  if (loads_singly && has_even_rows(rows, limits) && rows.mean() >= 12) return false;
  const bool as_avx2 =
      loads_singly && has_regular_rows(rows, limits) && problem.scalar_bytes == sizeof(double);
  if ((has_only_avx2(problem) || as_avx2) && !rows_defeat_a_loop(problem, limits)) return false;
  if (request.options.live_pattern) return repays_flagging(problem, limits);
  const bool cached = is_cached(problem, limits);
  const bool alike = rows.spread < rows.mean();
  // On scattered columns the loads of x decide, unless a loop would also guess the rows' ends.
  if (rows.locality < limits.segments_locality && !cached && x_exceeds(problem, 1) && alike)
    return false;
  // Long rows are summed faster one by one. In the cache, even rows cost a loop so little that it
  // catches up as soon in float as in double.
  const bool as_double = cached && has_even_rows(rows, limits);
  const int bytes = as_double ? int{sizeof(double)} : problem.scalar_bytes;
  const bool long_rows = rows.mean() * bytes / sizeof(float) > limits.segments_mean;
  return repays(request.options, segments_set_up) && !(long_rows && alike);
}

}  // namespace rowfold::detail::on_cpu
