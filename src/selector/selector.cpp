#include "shapes.hpp"

#include <cmath>
#include <locale>
#include <sstream>

namespace rowfold::detail {
namespace {

const Rules& rules_for(const Device& device) {
  return device.gpu() ? gpu_rules() : cpu_rules();
}

std::string describe(const Statistics& rows) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(3);
  text << " (mean row " << rows.mean() << ", spread " << rows.spread << ", longest " << rows.longest
       << ", " << rows.empty_rows << " empty, column locality " << percent(rows.locality) << ")";
  return text.str();
}

const char* describe(Route route) {
  switch (route) {
    case Route::pattern:
      return "on a transposed pattern, ";
    case Route::stored:
      return "on a stored transpose, ";
    default:
      return "";
  }
}

bool is_tuned(const Problem& problem) {
  return problem.tuning != nullptr && problem.tuning->sections.count(problem.device.kind) > 0;
}

/// Where the thresholds behind a choice came from, unless they are built in and measured.
std::string describe_tuning(const Problem& problem, Route route) {
  std::string text;
  if (problem.tuning != nullptr && route != Route::scatter) {
    const std::string& path = problem.tuning->path;
    if (is_tuned(problem)) return "; by the thresholds in " + path;
    text = "; " + path + " has no [" + name_of(problem.device.kind) + "] section";
  }
  const char* doubt = doubt_about(problem.device);
  return doubt == nullptr ? text : text + "; unmeasured tuning: " + doubt;
}

std::vector<Choice> choices_for(const Request& request) {
  if (request.problem.block > 1) return {{shaped<Blocks>(request), "the kernel for blocks"}};
  if (const auto named = named_kernel(request.options, 1)) {
    return {{shaped(*named, request), "it is named in the options"}};
  }
  const Rules& rules = rules_for(request.problem.device);
  if (request.route == Route::scatter) return rules.rank_scatterers(request);
  std::vector<Choice> choices = rules.rank(request);
  if (request.options.compress) add_compressed(request, choices);
  return choices;
}

}  // namespace

const Thresholds& thresholds_for(const Problem& problem) {
  const DeviceKind kind = problem.device.kind;
  return is_tuned(problem) ? problem.tuning->sections.at(kind) : built_in(kind);
}

double matrix_bytes(const Problem& problem) {
  const Statistics& rows = problem.statistics;
  return static_cast<double>(rows.nnz * (problem.scalar_bytes + problem.ordinal_bytes) +
                             (rows.rows + 1) * problem.offset_bytes);
}

bool fits_in_cache(const Problem& problem, double share) {
  const Device& device = problem.device;
  const int caches = device.gpu() ? 1 : device.processors;
  return matrix_bytes(problem) < share * static_cast<double>(device.cache_bytes) * caches;
}

bool is_cached(const Problem& problem, const Thresholds& limits) {
  return fits_in_cache(problem, limits.cache_share);
}

bool is_scattered(const Problem& problem, const Thresholds& limits) {
  const Statistics& rows = problem.statistics;
  // A GPU's processors read x through small caches of their own, however well its L2 holds it.
  const auto x_bytes = static_cast<std::size_t>(rows.cols * problem.use.y_bytes);
  // A CPU's cache holds a few pages of x, even if the whole of it is large.
  const bool x_is_far =
      problem.device.gpu() || (x_bytes > problem.device.cache_bytes && rows.pages > 40);
  return rows.locality < limits.scattered_locality && x_is_far && !is_cached(problem, limits);
}

double padding(const Problem& problem) {
  const Statistics& rows = problem.statistics;
  if (rows.nnz == 0) return 1;
  return static_cast<double>(rows.slice_steps * problem.device.lanes) /
         static_cast<double>(rows.nnz);
}

bool has_even_rows(const Statistics& rows, const Thresholds& limits) {
  return rows.spread < limits.even_spread * rows.mean() &&
         static_cast<double>(rows.longest) < limits.even_longest * rows.mean();
}

bool worth_sorting(const Problem& problem) {
  // Sorting breaks up shared diagonals.
  return padding(problem) > (problem.statistics.shifted_rows < 0.5 ? 1.1 : 2);
}

std::string percent(double share) {
  return std::to_string(std::lround(100 * share)) + "%";
}

std::vector<Candidate> select_tersely(const Problem& problem, const Options& options, Route route) {
  std::vector<Candidate> candidates;
  for (const Choice& choice : choices_for({problem, options, route})) {
    candidates.push_back({choice.kernel, route, describe(route) + choice.why});
  }
  return candidates;
}

std::vector<Candidate> select(const Problem& problem, const Options& options, Route route) {
  std::string grounds = describe(problem.statistics);
  if (options.kernel.empty()) grounds += describe_tuning(problem, route);
  std::vector<Candidate> candidates = select_tersely(problem, options, route);
  for (Candidate& candidate : candidates) candidate.reason += grounds;
  return candidates;
}

std::string describe_finding(const std::string& found, std::size_t bytes, std::int64_t entries) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::fixed;
  text.precision(2);
  text << found << ", which leaves " << static_cast<double>(bytes) / static_cast<double>(entries)
       << " bytes for each entry: ";
  return text.str();
}

bool worth_transposing(const Problem& problem, const Options& options) {
  return problem.block == 1 && !options.live_pattern &&
         rules_for(problem.device).transposes({problem, options});
}

std::variant<MergePath, LanePerVector, RowBlocks, Blocks> without_set_up(const Problem& problem) {
  const Options options;
  const Request request{problem, options, Route::scatter};
  if (problem.block > 1) return shaped<Blocks>(request);
  if (!problem.device.gpu()) return RowBlocks{};
  const bool launch_bound = problem.use.vectors > 1 && fits_in_cache(problem, 0.3);
  if (problem.use.interleaved || launch_bound) return gpu_lanes(request);
  return MergePath{gpu_share(problem)};
}

}  // namespace rowfold::detail
