// What the rules for GPUs and for CPUs have in common.
#pragma once

#include "tuning.hpp"

#include <rowfold/detail/plan/selector.hpp>
#include <rowfold/options.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace rowfold::detail {

/// What the selector is asked.
struct Request {
  const Problem& problem;
  const Options& options;
  Route route = Route::direct;

  /// A kernel that packs would make its own transposed copy, which is the route `stored`.
  bool may_pack() const { return options.pack && route != Route::pattern; }
};

// The rules of each kind of device. A tuning file moves only the choice among the kernels that the
// benchmark times. Their parameters and the route of a transpose keep the built-in thresholds,
// since no fit has seen another.
//
//   rank               kernels that read the problem's rows, best first; the last needs no memory
//   rank_scatterers    the same for kernels that add its rows into y
//   transposes         whether a transposed product should read a transposed matrix
namespace on_gpu {
std::vector<Choice> rank(const Request& request);
std::vector<Choice> rank_scatterers(const Request& request);
bool transposes(const Request& request);
}  // namespace on_gpu

namespace on_cpu {
std::vector<Choice> rank(const Request& request);
std::vector<Choice> rank_scatterers(const Request& request);
bool transposes(const Request& request);
/// The strategy of row-blocks that sums by segments, or else the plain one.
AnyKernel row_blocks(const Request& request, bool by_segments);
bool wants_segments(const Request& request);
}  // namespace on_cpu

inline constexpr const char* why_atomics = "adding into y with atomics needs no transpose";

/// The same kernel, with the parameters for this request. Any kernel can be named on any device, so
/// each has some for both.
AnyKernel configured(AnyKernel kernel, const Request& request);

template <class Chosen>
Chosen configured(const Request& request) {
  return std::get<Chosen>(configured(Chosen(), request));
}

/// Rows plus entries in the share of a warp that must search for it.
std::int64_t gpu_share(const Problem& problem);
Tiles gpu_tiles(const Request& request);
LanePerVector gpu_lanes(const Request& request);
TeamPerGroup gpu_groups(const Problem& problem);

/// Adds the kernels that options.tune should time too.
void add_rivals(const Request& request, std::vector<Choice>& choices);

/// Puts the kernels that compress before the others.
void add_compressed(const Request& request, std::vector<Choice>& choices);

/// The tuning file's, if it has any for this kind of device.
const Thresholds& thresholds_for(const Problem& problem);

double matrix_bytes(const Problem& problem);

/// Whether the matrix takes less than that share of a GPU's cache, or of all a CPU's threads' own.
bool fits_in_cache(const Problem& problem, double share);

/// Whether the matrix stays in the cache from one product to the next. On a GPU the product is then
/// bound by the launch and by latency, and not by bytes.
bool is_cached(const Problem& problem, const Thresholds& limits);

/// Whether nearly every entry fetches its own piece of x from beyond the cache.
bool is_scattered(const Problem& problem, const Thresholds& limits);

// Those two by the built-in thresholds, for the rules that a tuning file does not move.
inline bool stays_in_cache(const Problem& problem) {
  return is_cached(problem, built_in(problem.device.kind));
}
inline bool has_far_columns(const Problem& problem) {
  return is_scattered(problem, built_in(problem.device.kind));
}

/// Whether x takes more than that many of a core's own caches.
inline bool x_exceeds(const Problem& problem, double caches) {
  return static_cast<double>(problem.statistics.cols * problem.use.y_bytes) >
         caches * static_cast<double>(problem.device.cache_bytes);
}

/// The best of a ranking that is sure to suit. Only the first can be tentative.
inline auto first_sure(const std::vector<Choice>& choices) {
  return choices.begin() + (traits_of(choices.front().kernel).has(tentative) ? 1 : 0);
}

inline bool has_only_avx2(const Problem& problem) {
  return problem.device.vector_bits == 256;
}

inline bool has_routines(const Problem& problem) {
  return problem.use.vector_types && problem.device.vector_bits > 0;
}

/// Whether a CPU has routines for segments and coded values in these types. Complex numbers have
/// none.
inline bool has_real_routines(const Problem& problem) {
  return has_routines(problem) && problem.use.y_bytes <= static_cast<int>(sizeof(double));
}

/// Places in slices of unsorted rows, for each entry.
double padding(const Problem& problem);

/// Whether a lane per row keeps all lanes busy, and no row makes them wait long.
bool has_even_rows(const Statistics& rows, const Thresholds& limits);

/// Whether sorting rows by length would save enough padding to repay scattering y.
bool worth_sorting(const Problem& problem);

/// Whether A may be a square mesh whose nodes are in no order.
bool may_be_shuffled(const Request& request);

/// A tentative choice of the inner kernel on renumbered rows.
template <class Inner>
Choice reordered(const Request& request, const Inner& inner, std::int64_t most_levels) {
  Reordered<Inner> kernel{{}, inner, request.problem.use.y_bytes};
  kernel.most_levels = most_levels;
  return {kernel, "the rows are renumbered, so that each finds its part of x nearby"};
}

/// Whether the rows that the kernel reads seem to come in dense blocks, with more than that share
/// of them repeating the row above.
bool has_dense_blocks(const Request& request, double repeated);

/// What a kernel's set-up costs, in products, and the share of each product that it then saves.
struct Investment {
  double products, saving;
};

inline bool repays(const Options& options, Investment investment) {
  return static_cast<double>(options.expected_calls) * investment.saving >= investment.products;
}

std::string percent(double share);

}  // namespace rowfold::detail
