// The built-in thresholds, each with the measurement behind it. Where the matrices on either side
// of a value lie far apart, its place between them was judged.
#include "tuning.hpp"

namespace rowfold::detail {
namespace {

/// From evidence/h100.json at commit 26d2d13. A time is a multiple of tiles' time, over float and
/// double.
constexpr Thresholds nvidia = [] {
  Thresholds table;
  // At up to 0.18 (Andrews) panels takes 2.0 to 2.5. From 1.3 (G3_circuit) sell takes under 0.9.
  table.cache_share = 0.3;
  // panels takes 0.47 to 0.70 at up to 0.11 (power-law), and 1.3 to 1.4 at 0.32 (soc-Slashdot0902).
  table.scattered_locality = 0.2;
  // sell takes 0.94 to 1.03 at 0.29 (bcsstk16, enlarged), and 3.4 to 5.1 at 2.7 (bundle1_pattern).
  table.even_spread = 0.35;
  // Judged, not measured.
  table.even_longest = 4;

  // sell takes 1.06 to 1.26 at 1 (diagonal), and 0.84 to 0.92 at 4.8 (G3_circuit).
  table.sell_mean = 3;
  // It takes 0.88 to 0.97 at 1.00 (shallow_water1), and 1.02 to 1.11 at 1.47 (USA-road-NY).
  table.sell_padding = 1.1;
  // It takes 0.91 to 0.94 at 0.66 (ragged-fem), and 1.17 to 1.19 at 0.51 (bcsstk33, enlarged).
  table.sell_repeated = 0.6;
  // It takes 0.84 to 0.92 at 0.65 (G3_circuit), and 1.06 to 1.10 at 0.02 (wave, enlarged).
  table.sell_shifted = 0.5;
  // It takes 0.70 to 0.76 at 5 (qp_cont300_A), and 1.07 to 1.14 at 15 (lp_qap15).
  table.sell_longest = 8;

  // slices takes 1.6 to 2.2 at 1 (diagonal), and 0.79 to 0.83 at 7 (stencil-7).
  table.slices_mean = 3;
  // It takes 0.72 to 0.83 at 0.98 (the stencils), and 1.00 to 1.20 at 0.65 (G3_circuit).
  table.slices_shifted = 0.8;
  // It takes 0.89 to 0.93 at 33 (band). No large matrix with longer such rows was measured.
  table.slices_longest = 40;

  // row-per-thread takes 0.89 to 0.96 at up to 0.19 (USA-road-NY), and 1.11 at 0.49 (USA-road-FLA).
  table.thread_cache_share = 0.3;
  // It takes 0.72 to 0.97 at up to 8, 0.98 to 1.07 at 15 (lp_qap15), and 1.27 to 1.36 at 18 (ex15).
  table.thread_longest = 8;
  // team-per-row takes 1.01 or more in every case.
  table.team_mean = infinite;
  // nnz-atomic takes 0.97 or more in every case.
  table.atomic_spread = infinite;
  return table;
}();

/// rowfold has not run on an AMD card, so it takes NVIDIA's. Their general kernel is tiles. It
/// needs no floating-point atomics, which HIP makes loops of without -munsafe-fp-atomics.
constexpr Thresholds amd = nvidia;

/// From evidence/xeon-real.json and xeon-large.json at 26d2d13, which are noisy. A time is a
/// multiple of that of row-blocks' plain loop.
constexpr Thresholds cpu = [] {
  Thresholds table;
  // Judged: the matrix fits in the threads' L2 caches.
  table.cache_share = 1;
  // panels takes 0.48 to 0.73 at up to 0.11 (power-law), and 1.19 to 1.32 at 0.32
  // (soc-Slashdot0902).
  table.scattered_locality = 0.2;
  // The GPU's values.
  table.even_spread = 0.35;
  table.even_longest = 4;

  // Judged. sell takes 0.24 to 0.40 at 3 (qp_cont300_A). At 1 (diagonal) it is 10 to 20% faster
  // than segments, which copy nothing.
  table.sell_mean = 2;
  // It takes 0.70 to 0.72 at 1.41 (nlevp_gun_M). At 1.55 (USA-road-FLA, enlarged) segments beat it.
  table.sell_padding = 1.45;
  // The GPU's value. It takes 0.72 to 0.85 at 0.66 (ragged-fem), and segments 0.79 to 0.88.
  table.sell_repeated = 0.6;

  // Segments take 0.65 to 0.88 at 0.32 (soc-Slashdot0902, enlarged). The evidence has no time of
  // theirs below that; on scattered columns they were no faster than the plain loop.
  table.segments_locality = 0.2;
  // Judged. Segments take 0.25 to 0.31 at 2.8 (USA-road-NY), and 1.11 to 1.25 in float at 14 to 15.
  table.segments_mean = 24;

  // The rest is from two cores of an EPYC, on the suite. Segments take 0.33 to 1.12 at up to 5.0
  // (dblp-2010), and 0.85 to 1.12 on even rows of 7.0 (stencil-7). On even rows of 4.8, they take
  // 0.84 in float and 1.39 in double (G3_circuit).
  table.avx2_tiny_mean = 6;
  // They take 0.52 to 0.77 at 12 (cit-HepPh), and 0.92 to 1.22 at 33 (ego-Twitter). sell takes 0.62
  // to 0.67 at 15 (lp_qap15), and 1.25 at 39 (bcsstk17_pattern).
  table.avx2_short_mean = 16;
  // sell takes 0.63 to 0.95 at 1.7 (Andrews, bips98_606), and 1.13 to 1.30 at 3.3 (lp_stocfor3).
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
