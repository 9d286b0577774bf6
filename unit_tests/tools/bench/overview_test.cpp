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

TEST(Overview, ShowsTheFastestPeerAndEachLevelAndNothingElse) {
  EXPECT_THAT(overview_of(6, 4),
              EndsWith("mode N\n"
                       "                             time us  speed-up  break-even  kernel\n"
                       "  peer mkl                      8.00\n"
                       "  no handle                     10.0     0.80x\n"
                       "  handle                        6.00     1.33x          25  tiles\n"
                       "  options.pack                  4.00     2.00x         150  sell\n"
                       "  Best: pass a handle, with options.pack = true and "
                       "options.expected_calls = 1000000.\n"));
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
