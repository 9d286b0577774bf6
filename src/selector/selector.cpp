#include "rules.hpp"

#include <algorithm>
#include <cmath>
#include <locale>
#include <sstream>

namespace rowfold::detail {
namespace {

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

std::vector<Choice> ranked(const Request& request) {
  const bool gpu = request.problem.device.gpu();
  if (request.problem.block > 1) return {{configured<BlockRows>(request), "the kernel for blocks"}};
  if (const auto named = named_kernel(request.options, 1)) {
    const bool segments =
        !gpu && std::holds_alternative<PlainRows>(*named) && on_cpu::wants_segments(request);
    return {{segments ? on_cpu::row_blocks(request, true) : configured(*named, request),
             "it is named in the options"}};
  }
  if (request.route == Route::scatter)
    return gpu ? on_gpu::rank_scatterers(request) : on_cpu::rank_scatterers(request);
  std::vector<Choice> choices = gpu ? on_gpu::rank(request) : on_cpu::rank(request);
  if (request.options.compress) add_compressed(request, choices);
  // A packed plan reads a stored transpose faster than a pattern, whatever the kernel.
  if (request.options.tune && (request.route != Route::pattern || !request.options.pack))
    add_rivals(request, choices);
  return choices;
}

/// Mends the ranking for 64-bit ordinals.
std::vector<Choice> choices_for(const Request& request) {
  std::vector<Choice> choices = ranked(request);
  if (!fits_int(request.problem.statistics)) {
    const std::string first = choices.front().name();
    const auto too_narrow = [](const Choice& choice) {
      return traits_of(choice.kernel).has(int_columns);
    };
    choices.erase(std::remove_if(choices.begin(), choices.end(), too_narrow), choices.end());
    if (choices.empty()) fail_option(first + " takes fewer than 2^31 rows and columns");
  }
  const auto copying = std::find_if(choices.begin(), choices.end(), [](const Choice& choice) {
    const auto* rows = std::get_if<PlainRows>(&choice.kernel);
    return rows != nullptr && rows->keeps_int_columns;
  });
  if (copying != choices.end()) {  // In case there is no room for the copy.
    Choice lean = *copying;
    std::get<PlainRows>(lean.kernel).keeps_int_columns = false;
    choices.insert(copying + 1, lean);
  }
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
  // A CPU's cache holds a few pages of x, even if the whole of it is large.
  const bool x_is_far = problem.device.gpu() || (x_exceeds(problem, 1) && rows.pages > 40);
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
  if (problem.statistics.shifted_rows >= 0.5) return padding(problem) > 2;  // It breaks them up.
  // Padding costs less in the cache. There a CPU's threads also cut the windows of sorted rows
  // between them, and so write to the same lines of y.
  const bool is_shared = problem.device.gpu() || problem.device.processors > 1;
  return padding(problem) > (is_shared && fits_in_cache(problem, 1) ? 1.3 : 1.1);
}

bool may_be_shuffled(const Request& request) {
  const Statistics& rows = request.problem.statistics;
  // The samples are of 256 entries, of which so many start a new piece of x.
  const double pieces = 256 * (1 - rows.repeated_rows) * (1 - rows.adjacent);
  return request.route == Route::direct && request.problem.use.vectors == 1 &&
         rows.rows == rows.cols && rows.spread <= rows.mean() &&
         rows.pages > std::max(0.4 * pieces, 8.0);
}

bool has_dense_blocks(const Request& request, double repeated) {
  const Statistics& rows = request.problem.statistics;
  // Only A was sampled. Its transpose repeats a row where A has two columns side by side.
  if (request.route == Route::stored && rows.adjacent < 0.45) return false;
  return request.route != Route::pattern && request.problem.use.vectors == 1 &&
         rows.repeated_rows > repeated && rows.shifted_rows < 0.25 && rows.nnz <= UINT32_MAX;
}

std::string percent(double share) {
  return std::to_string(std::lround(100 * share)) + "%";
}

std::vector<Route> routes_for(const Problem& problem, const Options& options) {
  if (!problem.use.transposed) return {Route::direct};
  const std::optional<AnyKernel> named = named_kernel(options, problem.block);
  const bool must = options.deterministic || (named && !traits_of(*named).has(scatters));
  const auto pays = problem.device.gpu() ? on_gpu::transposes : on_cpu::transposes;
  const bool may = !named && problem.block == 1 && !options.live_pattern &&
                   (options.tune || pays({problem, options}));
  std::vector<Route> routes;
  if ((must || may) && options.pack && problem.block == 1) routes.push_back(Route::stored);
  if (must || may) routes.push_back(Route::pattern);
  if (!must) routes.push_back(Route::scatter);
  return routes;
}

AnyKernel first_choice(const Problem& problem, const Options& options) {
  const std::vector<Choice> choices = choices_for({problem, options});
  return first_sure(choices)->kernel;
}

std::vector<Choice> select(const Problem& problem, const Options& options, Route route) {
  std::string figures = describe(problem.statistics);
  if (options.kernel.empty()) figures += describe_tuning(problem, route);
  std::vector<Choice> choices = choices_for({problem, options, route});
  for (Choice& choice : choices) {
    choice.route = route;
    choice.reason = describe(route) + choice.reason + figures;
  }
  return choices;
}

std::string describe_fit(const ValueFit& fit, std::int64_t entries) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::fixed;
  text.precision(2);
  text << fit.text << ", which leaves "
       << static_cast<double>(fit.bytes) / static_cast<double>(entries)
       << " bytes for each entry: ";
  return text.str();
}

std::variant<MergePath, LanePerVector, PlainRows, BlockRows> without_set_up(
    const Problem& problem) {
  const Options options;
  const Request request{problem, options, Route::scatter};
  if (problem.block > 1) return configured<BlockRows>(request);
  if (!problem.device.gpu()) return PlainRows();
  const bool launch_bound = problem.use.vectors > 1 && fits_in_cache(problem, 0.3);
  if (problem.use.interleaved || launch_bound) return gpu_lanes(request);
  return configured<MergePath>(request);
}

}  // namespace rowfold::detail
