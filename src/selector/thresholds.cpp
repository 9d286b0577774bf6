// The built-in thresholds. Each lies between two matrices of the benchmark's suite, which are named
// with their statistic, and its place between them was judged. To time every kernel on them, run
// rowfold-bench with --full.
#include "tuning.hpp"

namespace rowfold::detail {
namespace {

/// On an H100. A kernel wins if it is faster than tiles.
constexpr Thresholds nvidia = [] {
  Thresholds table;
  // panels loses at up to 0.18 (Andrews), and sell wins from 1.3 (G3_circuit).
  table.cache_share = 0.3;
  // panels wins at up to 0.11 (power-law), and loses at 0.32 (soc-Slashdot0902).
  table.scattered_locality = 0.2;
  // sell is level at 0.29 (bcsstk16, enlarged), and loses by far at 2.7 (bundle1_pattern).
  table.even_spread = 0.35;
  // Judged, not measured.
  table.even_longest = 4;

  // sell loses at 1 (diagonal), and wins at 4.8 (G3_circuit).
  table.sell_mean = 3;
  // It wins at 1.00 (shallow_water1), and is at best level at 1.47 (USA-road-NY).
  table.sell_padding = 1.1;
  // It wins at 0.66 (ragged-fem), and loses at 0.51 (bcsstk33, enlarged).
  table.sell_repeated = 0.6;
  // It wins at 0.65 (G3_circuit), and loses at 0.02 (wave, enlarged).
  table.sell_shifted = 0.5;
  // It wins at 5 (qp_cont300_A), and is about level at 15 (lp_qap15).
  table.sell_longest = 8;

  // slices loses at 1 (diagonal), and wins at 7 (stencil-7).
  table.slices_mean = 3;
  // It wins at 0.98 (the stencils), and is at best level at 0.65 (G3_circuit).
  table.slices_shifted = 0.8;
  // It wins at 33 (band). The suite has no large matrix with longer such rows.
  table.slices_longest = 40;

  // row-per-thread is level at 0.19 (USA-road-NY), and loses at 0.49 (USA-road-FLA).
  table.thread_cache_share = 0.3;
  // It wins at 5 (qp_cont300_A), is about level at 15 (lp_qap15), and loses in double at 18 (ex15).
  table.thread_longest = 8;
  // team-per-row wins nowhere.
  table.team_mean = infinite;
  // nnz-atomic seldom wins, and its sums vary from run to run.
  table.atomic_spread = infinite;
  return table;
}();

/// rowfold has not run on an AMD card, so it takes NVIDIA's. Their general kernel is tiles. It
/// needs no floating-point atomics, which HIP makes loops of without -munsafe-fp-atomics.
constexpr Thresholds amd = nvidia;

/// On 16 Xeon cores. A kernel wins if it is faster than row-blocks' plain loop.
constexpr Thresholds cpu = [] {
  Thresholds table;
  // Judged: the matrix fits in the threads' L2 caches.
  table.cache_share = 1;
  // panels wins at up to 0.11 (power-law), and loses at 0.32 (soc-Slashdot0902).
  table.scattered_locality = 0.2;
  // The GPU's values.
  table.even_spread = 0.35;
  table.even_longest = 4;

  // sell wins by far at 3 (qp_cont300_A). At 1 (diagonal) it gains little on segments, which copy
  // nothing.
  table.sell_mean = 2;
  // It wins at 1.41 (nlevp_gun_M). At 1.55 (USA-road-FLA, enlarged) segments beat it.
  table.sell_padding = 1.45;
  // The GPU's value. It wins at 0.66 (ragged-fem).
  table.sell_repeated = 0.6;

  // Segments win at 0.32 (soc-Slashdot0902, enlarged), and gain nothing on scattered columns.
  table.segments_locality = 0.2;
  // Judged. They win by far at 2.8 (USA-road-NY), and can lose from 14 on.
  table.segments_mean = 24;

  // The rest is for two cores of an EPYC. Segments mostly win at up to 5.0 (dblp-2010), and are
  // level on even rows of 7.0 (stencil-7). On even rows of 4.8 they win only in float (G3_circuit).
  table.avx2_tiny_mean = 6;
  // They win at 12 (cit-HepPh), and are at best level at 33 (ego-Twitter). sell wins at 15
  // (lp_qap15), and loses at 39 (bcsstk17_pattern).
  table.avx2_short_mean = 16;
  // sell wins at 1.7 (Andrews, bips98_606), and loses at 3.3 (lp_stocfor3).
  table.avx2_sell_padding = 1.8;
  return table;
}();

}  // namespace

const Thresholds& built_in(DeviceKind kind) {
  return kind == DeviceKind::cpu ? cpu : kind == DeviceKind::nvidia ? nvidia : amd;
}

const char* doubt_about(const Device& device) {
  constexpr int hopper = 90;
  if (device.kind == DeviceKind::amd) return "rowfold has not been timed on an AMD card";
  if (device.kind == DeviceKind::nvidia) {
    return device.capability == hopper ? nullptr : "the thresholds are those of an H100";
  }
  return device.vector_bits > 0 ? nullptr : "the thresholds are those of CPUs with AVX2 or AVX-512";
}

}  // namespace rowfold::detail
