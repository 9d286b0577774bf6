#include <rowfold/detail/spgemm/selector.hpp>

#include <rowfold/detail/core/errors.hpp>

#include "tuning.hpp"

#include <algorithm>
#include <cmath>
#include <locale>
#include <sstream>

namespace rowfold::detail::thin {
namespace {

// docs/thin-product.md has the times behind these figures, on an H100.
namespace on_gpu {
/// Leaves room for the marks within the scratch that every card grants.
constexpr int most_sum_bytes = 32 * 1024;
/// 128 threads' sums of this many doubles fill a team's scratch.
constexpr int thread_chunk = 32;
constexpr int threads = 128;
/// With this many doubles for each, scratch holds the sums of half the warps a processor can run.
constexpr int chunk_per_warp = 512;
/// Beyond this many entries for each of its lanes, a row holds up a team.
constexpr int most_steps = 8;
constexpr int teams_per_processor = 256;
/// Gives the sort a few thousand warps, in 400 MB.
constexpr int batch_terms = 1 << 24;
}  // namespace on_gpu

namespace on_cpu {
/// Stays in a core's L2 cache. Each further chunk costs another walk over the row's terms.
constexpr int sum_bytes = 256 * 1024;
constexpr int shares_per_thread = 32;
/// Enough terms to repay clearing the scratch and fetching the share.
constexpr int least_share_terms = 8192;
constexpr int batch_terms = 1 << 20;
}  // namespace on_cpu

namespace pieces {
constexpr int per_processor = 16;
/// Cutting any row costs about 110 us on an H100, which is more than a row of twice this takes.
constexpr int least_entries = 1024;
}  // namespace pieces

namespace tiles {
/// The fastest of 32 to 4,096, or within 1% of it.
constexpr int window = 2048;
/// A small matrix gets smaller tiles, so that each processor has this many.
constexpr int per_processor = 4;
constexpr int least_span = 48;
/// Lanes share an entry of A only while a team gets through a tile in two steps.
constexpr int most_span = 2 * most_team_threads;
static_assert(most_span <= 2 * pieces::least_entries);
}  // namespace tiles

namespace strips {
/// A strip starts where an entry of C does. It may grow by this much without a further step.
constexpr int slack = 8;
/// A warp takes two steps, and so halves the headers, once each processor still has this many.
constexpr int per_processor = 32;
}  // namespace strips

constexpr int widest_chunk = 65536;
/// Up to this width, even the smallest chunk that the options name is used as it is.
constexpr int widest_thin = 4096;

double bytes_of(const Statistics& rows, const Problem& problem) {
  return static_cast<double>(rows.nnz) * (problem.scalar_bytes + problem.ordinal_bytes) +
         static_cast<double>(rows.rows) * problem.offset_bytes;
}

/// The most memory that a plan may keep: a little less than A and B.
double room(const Problem& problem) {
  constexpr double padding_bytes = 1024;
  return bytes_of(problem.A, problem) + bytes_of(problem.B, problem) - padding_bytes;
}

/// A piece's sums and marks, and half of its row's ranks and record: a long row has two or more.
double piece_bytes(const Problem& problem) {
  return static_cast<double>(problem.B.cols) * (problem.scalar_bytes + 1 + 4) + 8;
}

/// Short enough to share the work out, and long enough to keep the workspace below A plus B.
std::int64_t piece_entries(const Problem& problem) {
  if (!problem.device.gpu() && problem.device.processors == 1) return never_cut;
  const double most = std::min<double>(std::floor(room(problem) / piece_bytes(problem)),
                                       pieces::per_processor * problem.device.processors);
  if (most < 2) return never_cut;
  return std::max<std::int64_t>(problem.A.nnz / static_cast<std::int64_t>(most + 1) + 1,
                                pieces::least_entries);
}

struct Verdict {
  Kernel kernel;
  const char* why;
};

Verdict named(const std::string& name) {
  std::string known;
  for (std::size_t i = 0; i < kernel_names.size(); ++i) {
    if (name == kernel_names[i]) return {static_cast<Kernel>(i), "it is named in the options"};
    known += (i > 0 ? ", " : "") + std::string(kernel_names[i]);
  }
  fail_option("unknown kernel '" + name + "' for two sparse matrices; there are " + known);
}

Verdict choose(const Problem& problem) {
  if (!problem.device.gpu())
    return {Kernel::row_per_thread, "a CPU thread sums a row without atomics"};
  // team-per-tile won at a mean row of 16, and lost at 64.
  if (problem.B.mean() >= problem.device.lanes) {
    return {Kernel::warp_per_entry, "B's rows are long enough for a warp to read"};
  }
  return {Kernel::team_per_tile, "B's rows are short, so a team needs many of A's entries"};
}

void set_chunk(Schedule& schedule, const Problem& problem, const SpgemmOptions& options,
               int preferred) {
  // A counting chunk is 32 times as wide, so its marks take 4 bytes for each of these columns.
  const int most = problem.device.gpu() ? on_gpu::most_sum_bytes / std::max(problem.scalar_bytes, 4)
                                        : widest_chunk;
  const auto width = static_cast<int>(std::clamp<std::int64_t>(problem.B.cols, 1, widest_chunk));
  const int wanted = options.chunk_columns > 0 ? options.chunk_columns : preferred;
  schedule.chunk = std::min({wanted, most, width});
  schedule.counting_chunk = std::min(32 * schedule.chunk, width);
}

/// For tasks of that mean and greatest number of A's entries.
Schedule gpu_schedule(const Problem& problem, const SpgemmOptions& options, Kernel kernel,
                      double mean, std::int64_t longest) {
  Schedule schedule;
  schedule.most_teams = on_gpu::teams_per_processor * problem.device.processors;
  if (kernel == Kernel::row_per_thread) {
    schedule.team_size = on_gpu::threads;
    set_chunk(schedule, problem, options, on_gpu::thread_chunk);
    return schedule;
  }
  const int entries_per_warp = kernel == Kernel::warp_per_entry ? 1 : problem.device.lanes;
  const double entries = std::max(mean, static_cast<double>(longest) / on_gpu::most_steps);
  while (schedule.team_size * problem.device.lanes < most_team_threads &&
         schedule.team_size * entries_per_warp < entries) {
    schedule.team_size *= 2;
  }
  set_chunk(schedule, problem, options, schedule.team_size * on_gpu::chunk_per_warp);
  return schedule;
}

Schedule cpu_schedule(const Problem& problem, const SpgemmOptions& options) {
  Schedule schedule;
  set_chunk(schedule, problem, options, on_cpu::sum_bytes / problem.scalar_bytes);
  const double terms = static_cast<double>(problem.A.nnz) * (1 + problem.B.mean());
  const double shares = terms / std::max(on_cpu::least_share_terms, schedule.chunk);
  schedule.most_teams = static_cast<int>(
      std::clamp<double>(shares, 1, on_cpu::shares_per_thread * problem.device.processors));
  return schedule;
}

/// The exponent of the greatest power of two within that many lanes, or else zero.
int shift_within(double lanes) {
  return std::ilogb(std::max(lanes, 1.0));
}

/// A tile gives about one window of C's entries.
Schedule tile_schedule(const Problem& problem, const SpgemmOptions& options, int most_teams) {
  Schedule schedule;
  schedule.most_teams = most_teams;
  schedule.team_size = problem.device.gpu() ? most_team_threads / problem.device.lanes : 1;
  set_chunk(schedule, problem, options, tiles::window);
  schedule.chunk =
      std::min(options.chunk_columns > 0 ? options.chunk_columns : tiles::window,
               on_gpu::most_sum_bytes / (problem.scalar_bytes + problem.ordinal_bytes));
  const double even_share = static_cast<double>(problem.A.rows + problem.A.nnz) /
                            (tiles::per_processor * problem.device.processors);
  const double span = std::min(schedule.chunk / (1 + problem.B.mean()), even_share);
  schedule.span = static_cast<int>(std::clamp<double>(span, tiles::least_span, tiles::most_span));
  const int most_lanes = tiles::most_span / schedule.span;
  schedule.entry_shift = shift_within(std::min<double>(std::round(problem.B.mean()), most_lanes));
  return schedule;
}

WideParameters wide_parameters(const Problem& problem, const Choice& choice) {
  if (problem.B.cols <= std::max(most_walks * choice.rows.chunk, widest_thin)) return {};
  return {choice.kernel == Kernel::team_per_tile ? choice.rows.counting_chunk : choice.rows.chunk,
          shift_within(std::min<double>(problem.B.mean(), most_team_threads))};
}

/// Options that name a kernel or a chunk hold for a refresh too.
PlacesParameters places_parameters(const Problem& problem, const SpgemmOptions& options) {
  if (!problem.device.gpu() || !options.kernel.empty() || options.chunk_columns > 0) return {};
  const int step = strip_rounds * problem.device.lanes;
  const double terms = static_cast<double>(problem.A.nnz) * problem.B.mean();
  const int steps = terms / (2 * step) >= strips::per_processor * problem.device.processors ? 2 : 1;
  return {static_cast<std::int64_t>(std::max(room(problem), 0.0)), steps * step - strips::slack};
}

std::string explain(const Problem& problem, const Choice& choice, const char* why) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(3);
  text << why << " (A's mean row " << problem.A.mean() << ", longest " << problem.A.longest
       << "; B's mean row " << problem.B.mean() << "; " << problem.B.cols << " columns";
  if (choice.kernel == Kernel::team_per_tile) {
    text << "; tiles of " << choice.rows.span << " rows plus entries";
  } else {
    text << " in chunks of " << choice.rows.chunk;
  }
  if (problem.A.longest >= choice.shortest_cut()) {
    text << "; rows of " << choice.shortest_cut() << " entries or more are cut";
  }
  text << ")";
  const char* doubt = problem.device.gpu() ? doubt_about(problem.device) : nullptr;
  if (doubt != nullptr) text << "; unmeasured tuning: " << doubt;
  return text.str();
}

}  // namespace

Choice select(const Problem& problem, const SpgemmOptions& options) {
  if (options.chunk_columns < 0) {
    fail_option("chunk_columns is " + std::to_string(options.chunk_columns) +
                ", but must be positive, or 0 to let the selector choose");
  }
  const Verdict verdict = options.kernel.empty() ? choose(problem) : named(options.kernel);
  Choice choice;
  choice.kernel = verdict.kernel;
  choice.piece_entries = piece_entries(problem);
  if (problem.device.gpu()) {
    const std::int64_t longest_whole = std::min(problem.A.longest, choice.shortest_cut());
    choice.rows = gpu_schedule(problem, options, choice.kernel, problem.A.mean(), longest_whole);
    choice.pieces = gpu_schedule(problem, options, choice.kernel,
                                 static_cast<double>(choice.piece_entries), longest_whole);
  } else {
    choice.rows = choice.pieces = cpu_schedule(problem, options);
    choice.rows.by_entries = true;
  }
  if (choice.kernel == Kernel::team_per_tile)
    choice.rows = tile_schedule(problem, options, choice.rows.most_teams);
  choice.wide = wide_parameters(problem, choice);
  choice.places = places_parameters(problem, options);
  choice.batch_terms = problem.device.gpu() ? on_gpu::batch_terms : on_cpu::batch_terms;
  choice.reason = explain(problem, choice, verdict.why);
  return choice;
}

}  // namespace rowfold::detail::thin
