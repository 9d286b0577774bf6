// The benchmark's short view, on times that are made up.
#include "runner/overview.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

namespace rowfold::bench {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

Result ours(const char* name, double time_us, double setup_us = 0, const char* kernel = "") {
  return {name, false, Outcome::timed, "", {0, kernel, ""}, setup_us, {}, {time_us}};
}

Result peer(const char* name, double time_us) {
  return {name, true, Outcome::timed, "", {}, 0, {}, {time_us}};
}

Result untimed(const char* name, Outcome outcome) {
  return {name, false, outcome, "the cause", {}, 0, {}, {}};
}

std::string overview_of(std::vector<Result> results) {
  return overview({"m", "other", {}, std::move(results)});
}

std::string overview_of(double plan_us, double packed_us, const char* packed_kernel = "sell") {
  return overview_of({ours("one-shot", 10), ours("handle", plan_us, 100, "tiles"),
                      ours("plan-packed", packed_us, 900, packed_kernel), ours("kernel/ell", 1),
                      peer("kk", 20), peer("mkl", 8), untimed("kernel/dia", Outcome::declined)});
}

Result sampled(const char* name, std::vector<double> samples_us) {
  Result result = ours(name, 0);
  result.samples_us = std::move(samples_us);
  return result;
}

TEST(Overview, ShowsTheFastestPeerAndEachLevelAndNothingElse) {
  Case one{"m", "other", {}, {}};
  one.problem.rows = 99;
  one.problem.nnz = 100;
  one.problem.precision = Precision::float64;  // So the matrix has 1,600 bytes.
  Result packed = ours("plan-packed", 4, 900, "sell");
  packed.choice.extra_bytes = 1200;
  packed.refresh_us = 30;
  Result mkl = peer("mkl", 8);
  mkl.samples_us = {8, 6, 100};
  one.results = {sampled("one-shot", {10, 9, 12}),
                 ours("handle", 6, 100, "tiles"),
                 packed,
                 ours("kernel/ell", 1),
                 peer("kk", 20),
                 mkl,
                 untimed("kernel/dia", Outcome::declined)};
  EXPECT_THAT(overview(one),
              EndsWith("mode N\n"
                       "                            time us       speed-up  memory  refresh us  "
                       "break-even  kernel\n"
                       "  peer mkl                     8.00 ±25%\n"
                       "  no handle                    10.0 ±10%     0.80x      0%        none\n"
                       "  handle                       6.00          1.33x      0%        none     "
                       "     25  tiles\n"
                       "  options.pack                 4.00          2.00x     75%        30.0     "
                       "    150  sell\n"
                       "  Best: pass a handle, with options.pack = true and "
                       "options.expected_calls = 1000000.\n"));
}

TEST(Overview, SaysWhenItCannotTellTwoLevelsApartAndAdvisesTheLower) {
  EXPECT_THAT(
      overview_of({sampled("handle", {12, 12, 12}), sampled("plan-packed", {10, 12.5, 10})}),
      EndsWith("  Too close to tell apart in 3 samples: 'options.pack' is 0.96 to 1.20 times as "
               "fast as 'handle'.\n  Best: pass a handle, with the default options.\n"));
}

TEST(Overview, IsNotMisledByABusySpellOrByAFewOutliers) {
  std::vector<double> handle(30, 12), packed(30, 10);
  for (int round = 5; round < 20; ++round) handle[round] *= 3, packed[round] *= 3;
  packed[0] = packed[29] = 100;
  const std::string text = overview_of({sampled("handle", handle), sampled("plan-packed", packed)});
  EXPECT_THAT(text, HasSubstr("Best: pass a handle, with options.pack"));
  EXPECT_THAT(text, Not(HasSubstr("Too close")));
}

TEST(Overview, SaysWhenThePeerIsWeak) {
  const auto note = [](const char* backend, const char* peer_library) {
    Machine machine;
    machine.backend = backend;
    return weak_peer_note(machine, {{"rowfold", "1", {}}, {peer_library, "1", {}}});
  };
  EXPECT_THAT(note("Serial", "kokkos-kernels"), HasSubstr("is serial and MKL is not timed."));
  EXPECT_THAT(note("OpenMP", "kokkos-kernels"), HasSubstr("since MKL is not timed."));
  EXPECT_THAT(note("Serial", "mkl"), HasSubstr("CMAKE_PREFIX_PATH"));
  EXPECT_EQ(note("OpenMP", "mkl"), "");
  EXPECT_EQ(note("Cuda", "cusparse"), "");
}

TEST(Overview, AdvisesAHigherLevelOnlyForARealGain) {
  EXPECT_THAT(overview_of(6, 5.9), EndsWith("with the default options.\n"));
  EXPECT_THAT(overview_of(6, 4, "tiles"), EndsWith("with the default options.\n"));
  EXPECT_THAT(overview_of(12, 4), HasSubstr("with options.pack = true"));
  EXPECT_THAT(overview_of(9.9, 11), HasSubstr("Best: call spmv without a handle."));
}

TEST(Overview, AdvisesCompressionAndSaysWhoseValuesItHad) {
  Result compressed = ours("plan-compressed", 2, 1600, "coded");
  compressed.own_values = true;
  const std::string text =
      overview_of({ours("one-shot", 10), ours("plan-packed", 4, 900, "sell"), compressed});
  EXPECT_THAT(text, HasSubstr("own values to compress"));
  EXPECT_THAT(text, HasSubstr("Best: pass a handle, with options.compress = true"));
}

TEST(Overview, AdmitsALoss) {
  EXPECT_THAT(overview_of(9, 9), EndsWith("default options. The peer is still faster.\n"));
  EXPECT_THAT(overview_of(9, 11), HasSubstr("never  sell"));
  Result close = peer("kk", 0);
  close.samples_us = {9, 11, 11};
  EXPECT_THAT(overview_of({sampled("handle", {10, 10, 10}), close}),
              EndsWith("The peer may be as fast.\n"));
}

TEST(Overview, ShowsAFaultButNotARefusalAndAdvisesNeither) {
  const std::string text = overview_of({ours("one-shot", 10), untimed("handle", Outcome::wrong),
                                        untimed("plan-packed", Outcome::declined)});
  EXPECT_THAT(text, HasSubstr("WRONG: the cause"));
  EXPECT_THAT(text, Not(HasSubstr("pack")));
  EXPECT_THAT(text, EndsWith("without a handle.\n"));
  EXPECT_THAT(overview_of({peer("kk", 1)}), Not(HasSubstr("Best")));
}

}  // namespace
}  // namespace rowfold::bench
