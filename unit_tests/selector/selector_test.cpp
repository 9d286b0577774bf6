// The selector's rules, on statistics of large matrices and with no device at hand.
#include <rowfold/detail/plan/selector.hpp>

#include "selector/tuning.hpp"
#include "support/options.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <locale>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace rowfold::detail {
namespace {

using test::live;
using test::packing;
using test::tuned;
using testing::EndsWith;
using testing::HasSubstr;

constexpr Device gpu{DeviceKind::nvidia, 32, 132, std::size_t{50} << 20, 0, 90};
constexpr Device amd{DeviceKind::amd, 64, 110, std::size_t{8} << 20};
constexpr Device cpu{DeviceKind::cpu, 32, 16, std::size_t{2} << 20, 512, 0, true};
constexpr Device avx2_cpu{DeviceKind::cpu, 32, 16, std::size_t{1} << 19, 256};
constexpr Device portable_cpu{DeviceKind::cpu, 32, 16, std::size_t{1} << 19};

Statistics even_rows(std::int64_t rows, std::int64_t length) {
  Statistics made;
  made.rows = made.cols = rows;
  made.nnz = rows * length;
  made.longest = length;
  made.slice_steps = made.nnz / 32;
  made.locality = 0.9;
  made.pages = 4;
  return made;
}

Statistics stencil() {
  Statistics made = even_rows(3'000'000, 19);
  made.shifted_rows = 0.97;
  return made;
}

Statistics scattered() {
  Statistics made = even_rows(4'000'000, 20);
  made.cols += 1;  // Or a plan would try to reorder it.
  made.locality = 0.01;
  made.pages = 200;
  return made;
}

Statistics heavy_tail() {
  Statistics made = even_rows(4'000'000, 9);
  made.longest = 500'000;
  made.spread = 300;
  made.slice_steps *= 12;
  return made;
}

Problem on(const Device& device, const Statistics& statistics) {
  return {statistics,  device,      sizeof(double),
          sizeof(int), sizeof(int), {false, 1, false, sizeof(double), true}};
}

struct Best : Choice {
  std::string named() const { return name(); }
  bool segmented() const { return std::holds_alternative<SegmentedRows>(kernel); }
  std::string strategy() const { return traits_of(kernel).strategy; }
  bool narrow() const {
    const auto* tiles = std::get_if<Tiles>(&kernel);
    return tiles != nullptr ? tiles->narrow : segmented() && std::get<SegmentedRows>(kernel).narrow;
  }
};

Best best(const Problem& problem, const Options& options = {}) {
  return {select(problem, options, Route::direct).front()};
}

bool worth_transposing(Problem problem, const Options& options) {
  problem.use.transposed = true;
  return routes_for(problem, options).front() != Route::scatter;
}

int private_shares(const Problem& problem, const Options& options = {}) {
  const auto choices = select(problem, options, Route::scatter);
  EXPECT_TRUE(std::holds_alternative<PlainRows>(choices.back().kernel));
  const auto* sums = std::get_if<PrivateSums>(&choices.front().kernel);
  return sums != nullptr ? sums->shares : 0;
}

TEST(Selector, PacksRepeatedRowsOnlyIfTheyFillTheCard) {
  for (const auto& [rows, kernel] : {std::pair{35'000, "tiles"}, {350'000, "sell"}}) {
    Statistics coarse = even_rows(rows, 250);
    coarse.repeated_rows = 0.83;
    EXPECT_EQ(best(on(gpu, coarse), packing()).named(), kernel);
  }
}

TEST(Selector, PacksAMeshOnACardIfItsRowsAreNearlyEqual) {
  for (const auto& [percent, kernel] : {std::pair{111, "sell"}, {126, "tiles"}}) {
    Statistics mesh = even_rows(750'000, 15);
    mesh.longest = 44;
    mesh.slice_steps = mesh.slice_steps * percent / 100;
    EXPECT_EQ(best(on(gpu, mesh), packing()).named(), kernel);
  }
}

TEST(Selector, SortsAProlongatorsRowsOnACard) {
  Statistics P = even_rows(750'000, 4);
  P.longest = 11;
  P.spread = 1.5;
  P.slice_steps *= 2;
  EXPECT_TRUE(std::get<Sell>(best(on(gpu, P), packing()).kernel).sort_rows);
  P.locality = 0.6;
  EXPECT_EQ(best(on(gpu, P), packing()).named(), "tiles");
}

TEST(Selector, SharesTheColumnsOfDenseBlocksOnACardWithoutPacking) {
  for (const auto& [rows, length, lanes] :
       {std::tuple{400'000, 24, 8}, {400'000, 45, 16}, {400'000, 75, 8}, {35'000, 250, 32}}) {
    Statistics solid = even_rows(rows, length);
    solid.repeated_rows = solid.adjacent = 0.67;
    for (const Options& options : {Options(), packing()})
      EXPECT_EQ(std::get<TeamPerGroup>(best(on(gpu, solid), options).kernel).lanes, lanes);
    EXPECT_NE(best(on(gpu, solid), live()).strategy(), "groups");
    solid.longest = solid.nnz / 100;
    EXPECT_NE(best(on(gpu, solid)).strategy(), "groups");
  }
}

TEST(Selector, SpendsACpusSpareCacheOnDiagonals) {
  for (const auto& [rows, spends] : {std::pair{7'000, true}, {700'000, false}}) {
    const Best sell = best(on(cpu, even_rows(rows, 15)), packing());
    EXPECT_EQ(std::get<Sell>(sell.kernel).favours_diagonals, spends);
  }
}

TEST(Selector, GivesACpuPanelsOnlyIfXFarOutgrowsItsCache) {
  Statistics shuffled = scattered();
  EXPECT_EQ(best(on(cpu, shuffled), packing()).named(), "panels");
  shuffled.cols = 1'000'000;
  EXPECT_EQ(best(on(cpu, shuffled), packing()).named(), "row-blocks");
  EXPECT_EQ(best(on(avx2_cpu, shuffled), packing()).named(), "panels");
}

TEST(Selector, TriesToReorderASquareMatrixWithScatteredColumns) {
  Statistics square = scattered();
  square.cols = square.rows;
  for (const Device& device : {cpu, gpu}) {
    const auto choices = select(on(device, square), packing(), Route::direct);
    EXPECT_TRUE(std::holds_alternative<Reordered<Sell>>(choices[0].kernel));
    EXPECT_STREQ(choices[1].name(), "panels");
  }
  Options brief = packing();
  brief.expected_calls = 400;
  EXPECT_EQ(best(on(cpu, square), brief).named(), "panels");
  EXPECT_EQ(best(on(cpu, even_rows(4'000'000, 20)), packing()).strategy(), "");
}

TEST(Selector, PacksRepeatedRowsInBlocksOnACpu) {
  Statistics solid = even_rows(400'000, 45);
  solid.repeated_rows = solid.adjacent = 0.67;
  EXPECT_EQ(best(on(cpu, solid), packing()).strategy(), "packed");
  EXPECT_EQ(best(on(cpu, solid)).strategy(), "");
  solid.repeated_rows = 0.3;
  EXPECT_NE(best(on(cpu, solid), packing()).strategy(), "packed");
  EXPECT_EQ(best(on(avx2_cpu, solid), packing()).strategy(), "packed");
}

TEST(Selector, LeavesLongIrregularRowsUnpackedOnACpu) {
  EXPECT_EQ(best(on(cpu, even_rows(30'000, 40)), packing()).named(), "sell");
  EXPECT_EQ(best(on(cpu, even_rows(30'000, 100)), packing()).named(), "row-blocks");
}

TEST(Selector, GivesAHandleOnlyKernelsThatFollowThePattern) {
  Statistics repeating = even_rows(6'000, 60);
  repeating.adjacent = repeating.repeated_rows = 0.9;
  for (const Device& device : {gpu, cpu, avx2_cpu}) {
    for (const Statistics& rows :
         {stencil(), scattered(), heavy_tail(), repeating, even_rows(900, 3)}) {
      for (const int vectors : {1, 8}) {
        Problem problem = on(device, rows);
        problem.use.vectors = vectors;
        EXPECT_FALSE(worth_transposing(problem, live(tuned())));
        for (const Route route : {Route::direct, Route::scatter}) {
          for (const Choice& choice : select(problem, live(tuned()), route)) {
            EXPECT_TRUE(traits_of(choice.kernel).has(follows))
                << choice.name() << ": " << choice.reason;
          }
        }
      }
    }
  }
  EXPECT_EQ(best(on(gpu, stencil()), live()).named(), "checked-tiles");
  EXPECT_EQ(best(on(cpu, heavy_tail()), live()).strategy(), "scanned");
  EXPECT_EQ(best(on(cpu, repeating), live()).strategy(), "grouped");
  EXPECT_EQ(private_shares(on(cpu, even_rows(5'000, 10)), live()), 16);
}

TEST(Selector, ChoosesLiveKernelsForAGpu) {
  EXPECT_EQ(best(on(gpu, even_rows(20'000, 5))).named(), "row-per-thread");
  EXPECT_EQ(best(on(gpu, even_rows(20'000, 30))).named(), "lane-per-vector");
  EXPECT_EQ(best(on(gpu, stencil())).named(), "slices");
  EXPECT_EQ(best(on(gpu, heavy_tail())).named(), "tiles");
  EXPECT_EQ(best(on(gpu, scattered())).named(), "tiles");
}

TEST(Selector, GivesAThreadLongerRowsOnlyInATinyMatrix) {
  EXPECT_EQ(best(on(gpu, even_rows(5'000, 14))).named(), "row-per-thread");
  EXPECT_EQ(best(on(gpu, even_rows(5'000, 24))).named(), "lane-per-vector");
  EXPECT_EQ(best(on(gpu, even_rows(50'000, 14))).named(), "lane-per-vector");
}

TEST(Selector, KeepsTilesForASmallMatrixWithScatteredColumns) {
  Statistics rows = even_rows(50'000, 14);
  rows.locality = 0.1;
  EXPECT_EQ(best(on(gpu, rows)).named(), "tiles");
}

TEST(Selector, KeepsWholeColumnsForSingleLoads) {
  Device single_loads = cpu;
  single_loads.gathers = false;
  const Best chosen = best(on(single_loads, heavy_tail()));
  EXPECT_TRUE(chosen.segmented());
  EXPECT_FALSE(chosen.narrow());
}

TEST(Selector, NarrowsColumnsOnlyWherePagesAreFew) {
  for (const Device& device : {gpu, cpu}) {
    EXPECT_TRUE(best(on(device, heavy_tail())).narrow());
    EXPECT_FALSE(best(on(device, scattered())).narrow());
  }
}

TEST(Selector, PacksOnlyWhereThatPays) {
  for (const Device& device : {gpu, cpu}) {
    EXPECT_EQ(best(on(device, stencil()), packing()).named(), "sell");
    EXPECT_EQ(best(on(device, scattered()), packing()).named(), "panels");
    EXPECT_EQ(best(on(device, heavy_tail()), packing()).named(),
              device.gpu() ? "tiles" : "row-blocks");
  }
}

TEST(Selector, WeighsSetUpAgainstTheExpectedCalls) {
  Options options = packing();
  options.expected_calls = 50;
  EXPECT_EQ(best(on(gpu, scattered()), options).named(), "tiles");
  options.expected_calls = 1;
  EXPECT_EQ(best(on(gpu, scattered()), options).named(), "merge-path");
  EXPECT_FALSE(best(on(cpu, heavy_tail()), options).segmented());
  EXPECT_FALSE(worth_transposing(on(gpu, stencil()), options));
}

TEST(Selector, OffersNoAtomicsToADeterministicPlan) {
  Options options = packing();
  options.deterministic = true;
  for (const Device& device : {gpu, amd, cpu}) {
    for (const Choice& candidate : select(on(device, scattered()), options, Route::direct)) {
      EXPECT_THAT(std::string(candidate.name()),
                  testing::AnyOf("tiles", "team-per-row", "row-blocks"));
    }
  }
}

TEST(Selector, SumsBySegmentsOnlyWithVectorRoutines) {
  EXPECT_TRUE(best(on(cpu, heavy_tail())).segmented());
  EXPECT_FALSE(best(on(portable_cpu, heavy_tail())).segmented());
}

TEST(Selector, KeepsAvx2sSegmentsForTinyOrShortUnevenRows) {
  EXPECT_TRUE(best(on(avx2_cpu, even_rows(1'000'000, 2))).segmented());
  Problem tiny = on(avx2_cpu, even_rows(1'000'000, 5));
  EXPECT_FALSE(best(tiny).segmented());
  tiny.scalar_bytes = sizeof(float);
  EXPECT_TRUE(best(tiny).segmented());
  EXPECT_TRUE(best(on(avx2_cpu, heavy_tail())).segmented());
  EXPECT_FALSE(best(on(avx2_cpu, even_rows(1'000'000, 9))).segmented());
  Statistics longer = heavy_tail();
  longer.nnz *= 4;
  EXPECT_FALSE(best(on(avx2_cpu, longer)).segmented());
  EXPECT_TRUE(best(on(cpu, longer)).segmented());
}

TEST(Selector, PadsShortRowsFurtherForAvx2AndSortsLongerOnesForAvx512) {
  for (const std::int64_t length : {4, 40}) {
    Statistics ragged = even_rows(1'000'000, length);
    ragged.slice_steps += ragged.slice_steps / 2;
    EXPECT_EQ(best(on(avx2_cpu, ragged), packing()).named(), length == 4 ? "sell" : "row-blocks");
    EXPECT_EQ(best(on(cpu, ragged), packing()).named(), length == 4 ? "row-blocks" : "sell");
  }
}

TEST(Selector, SortsLongRaggedRowsOnlyBeyondTheCache) {
  Statistics ragged = even_rows(20'000, 40);
  ragged.slice_steps += ragged.slice_steps / 2;
  EXPECT_EQ(best(on(cpu, ragged), packing()).named(), "row-blocks");
}

TEST(Selector, DecodesMuchPaddingOnlyOnACpuThatGathers) {
  Options options;
  options.compress = true;
  Statistics ragged = even_rows(5'000'000, 5);
  ragged.slice_steps *= 3;
  Device single_loads = cpu;
  single_loads.gathers = false;
  EXPECT_EQ(best(on(cpu, ragged), options).named(), "coded-slices");
  EXPECT_EQ(best(on(single_loads, ragged), options).named(), "coded-values");
}

TEST(Selector, PacksAFewSlicesOnlyIfOneThreadTakesThemAll) {
  EXPECT_EQ(best(on(cpu, even_rows(320, 5)), packing()).named(), "sell");
  EXPECT_EQ(best(on(cpu, even_rows(320, 500)), packing()).named(), "row-blocks");
}

TEST(Selector, SumsCachedDoublesRowByRowSoonerThanFloatsOfUnevenRows) {
  Problem problem = on(cpu, even_rows(10'000, 16));
  problem.statistics.spread = 8;
  EXPECT_FALSE(best(problem).segmented());
  problem.scalar_bytes = 4;
  EXPECT_TRUE(best(problem).segmented());
  problem.statistics.spread = 0;
  EXPECT_FALSE(best(problem).segmented());
}

TEST(Selector, SumsScatteredColumnsRowByRowUnlessTheRowsAreVeryUneven) {
  Problem problem = on(cpu, scattered());
  problem.statistics.nnz /= 4;
  EXPECT_FALSE(best(problem).segmented());
  problem.statistics.spread = 100;
  EXPECT_TRUE(best(problem).segmented());
}

TEST(Selector, SumsScatteredColumnsOfASmallXBySegments) {
  Problem problem = on(cpu, scattered());
  problem.statistics.nnz /= 4;
  problem.statistics.cols = 50'000;
  EXPECT_TRUE(best(problem).segmented());
}

TEST(Selector, SumsShortRegularRowsOfDoublesBySegmentsOnlyWithGathers) {
  Problem problem = on(cpu, even_rows(3'000'000, 5));
  EXPECT_TRUE(best(problem).segmented());
  problem.device.gathers = false;
  EXPECT_FALSE(best(problem).segmented());
  problem.scalar_bytes = 4;
  EXPECT_TRUE(best(problem).segmented());
}

TEST(Selector, SumsAProlongatorBySegmentsOnEveryCpuWithVectorRoutines) {
  Statistics prolongator = even_rows(3'000'000, 4);
  prolongator.spread = 1.2;
  Device single_loads = cpu;
  single_loads.gathers = false;
  for (const Device& device : {cpu, single_loads, avx2_cpu}) {
    EXPECT_TRUE(best(on(device, prolongator)).segmented());
    EXPECT_EQ(best(on(device, prolongator), live()).strategy(), "scanned");
  }
}

TEST(Selector, SumsALargeMeshRowByRowSoonerInDoubleThanInFloat) {
  Problem problem = on(cpu, even_rows(3'000'000, 15));
  EXPECT_FALSE(best(problem).segmented());
  problem.scalar_bytes = 4;
  EXPECT_TRUE(best(problem).segmented());
}

TEST(Selector, ScattersALiveTransposeFarBeyondACpusCaches) {
  EXPECT_TRUE(worth_transposing(on(avx2_cpu, even_rows(300'000, 19)), {}));
  EXPECT_FALSE(worth_transposing(on(avx2_cpu, stencil()), {}));
  EXPECT_TRUE(worth_transposing(on(avx2_cpu, stencil()), packing()));
  EXPECT_TRUE(worth_transposing(on(cpu, stencil()), {}));
}

TEST(Selector, GivesThreadsPrivateSumsWhileTheyAreFewBesideTheEntries) {
  Problem problem = on(cpu, even_rows(100'000, 30));
  EXPECT_EQ(private_shares(problem), 16);
  EXPECT_FALSE(worth_transposing(problem, {}));
  EXPECT_TRUE(worth_transposing(problem, packing()));
  Options once;
  once.expected_calls = 1;
  EXPECT_EQ(private_shares(problem, once), 0);
  problem.use.vectors = 2;
  EXPECT_EQ(private_shares(problem), 0);
  EXPECT_EQ(private_shares(on(cpu, even_rows(2'000'000, 20))), 0);
  EXPECT_EQ(private_shares(on(cpu, scattered())), 16);
  problem.statistics = scattered();
  EXPECT_EQ(private_shares(problem), 16);
  EXPECT_EQ(private_shares(on(portable_cpu, scattered())), 0);
}

TEST(Selector, TransposesAPatternThatStaysInTheCache) {
  const Problem problem = on(cpu, even_rows(5'000, 60));
  EXPECT_TRUE(worth_transposing(problem, {}));
  Options few;
  few.expected_calls = 5;
  EXPECT_FALSE(worth_transposing(problem, few));
  EXPECT_EQ(private_shares(problem, few), 16);
}

TEST(Selector, CodesSlicesWithAvx2OnlyWhereItWouldPackThem) {
  Options options = packing();
  options.compress = true;
  Statistics rows = even_rows(3'000'000, 5);
  EXPECT_EQ(best(on(avx2_cpu, rows), options).named(), "coded-slices");
  rows.slice_steps *= 2;
  EXPECT_EQ(best(on(avx2_cpu, rows), options).named(), "coded-values");
  EXPECT_EQ(best(on(cpu, rows), options).named(), "coded-slices");
}

TEST(Selector, ScattersALiveTransposeOfScatteredColumns) {
  EXPECT_TRUE(worth_transposing(on(gpu, stencil()), {}));
  EXPECT_FALSE(worth_transposing(on(gpu, scattered()), {}));
  EXPECT_TRUE(worth_transposing(on(gpu, scattered()), packing()));
}

TEST(Selector, GivesTheStatisticsInItsReason) {
  EXPECT_THAT(best(on(gpu, heavy_tail())).reason, HasSubstr("longest 500000"));
}

TEST(Selector, GivesAmdNoAtomics) {
  EXPECT_EQ(best(on(amd, scattered())).named(), "tiles");
  EXPECT_EQ(best(on(amd, heavy_tail())).named(), "tiles");
}

TEST(Selector, RunsLanesAlongInterleavedVectors) {
  Problem problem = on(gpu, stencil());
  problem.use.vectors = 8;
  problem.use.interleaved = true;
  EXPECT_EQ(best(problem).named(), "lane-per-vector");
  EXPECT_EQ(best(problem, packing()).named(), "lane-per-vector");
  EXPECT_TRUE(std::holds_alternative<LanePerVector>(without_set_up(problem)));
  EXPECT_EQ(std::get<LanePerVector>(best(problem).kernel).copied_bytes, 0);
  problem.use.interleaved = false;
  EXPECT_EQ(best(problem).named(), "slices");
  problem.statistics = scattered();
  EXPECT_EQ(std::get<LanePerVector>(best(problem).kernel).copied_bytes, 64);
}

TEST(Selector, TriesTheCompressedFormsThatCouldPay) {
  Options options = packing();
  options.compress = true;
  const auto names = [&](const Problem& problem) {
    std::vector<std::string> all;
    for (const Choice& candidate : select(problem, options, Route::direct))
      all.emplace_back(candidate.name());
    all.resize(4);
    return all;
  };
  for (const Device& device : {gpu, cpu}) {
    Statistics short_stencil = even_rows(3'000'000, 7);
    short_stencil.shifted_rows = 0.97;
    EXPECT_THAT(names(on(device, short_stencil)),
                testing::ElementsAre("row-classes", "mirrored-diagonals", "coded-slices", "sell"));
    EXPECT_EQ(names(on(device, heavy_tail())).front(), "coded-values");
    EXPECT_THAT(best(on(device, scattered()), options).reason, HasSubstr("no value is compressed"));
  }
  Statistics blocks = even_rows(3'000'000, 45);
  blocks.repeated_rows = 0.66;
  const auto second = [&](const Device& device) {
    return select(on(device, blocks), options, Route::direct)[1].kernel;
  };
  EXPECT_EQ(std::get<MirroredBlocks>(second(gpu)).size, 3);
  options.deterministic = true;
  EXPECT_TRUE(std::holds_alternative<Sell>(second(gpu)));
  EXPECT_EQ(std::get<HostMirroredBlocks>(best(on(cpu, blocks), options).kernel).size, 3);
  options.expected_calls = 10;
  EXPECT_THAT(best(on(gpu, stencil()), options).reason, HasSubstr("would not repay"));
}

TEST(Selector, CopiesSeveralVectorsForScatteredColumnsOnACpu) {
  Problem problem = on(cpu, scattered());
  const auto copied = [&](const Options& options = {}) {
    const AnyKernel kernel = best(problem, options).kernel;
    const auto* copying = std::get_if<InterleavedRows>(&kernel);
    return copying != nullptr ? copying->copied_bytes : 0;
  };
  problem.use.vectors = 3;
  EXPECT_EQ(copied(), 32);
  problem.use.vectors = 20;
  EXPECT_EQ(copied(), 64);
  EXPECT_EQ(copied(packing()), 64);
  problem.use.interleaved = true;
  EXPECT_EQ(copied(), 0);
}

TEST(Selector, UsesTheDensePartsOfLongRowsOnACpu) {
  const auto dense = [](const Device& device, const Statistics& rows, const Options& options = {}) {
    const AnyKernel kernel = best(on(device, rows), options).kernel;
    const auto* kept = std::get_if<DenseRows>(&kernel);
    return std::string(kept == nullptr ? "nothing" : kept->lists_runs ? "runs" : "groups");
  };
  Statistics rows = even_rows(6'000, 60);
  EXPECT_EQ(dense(cpu, rows), "nothing");
  rows.adjacent = 0.9;
  EXPECT_EQ(dense(cpu, rows), "runs");
  EXPECT_EQ(dense(avx2_cpu, rows), "runs");
  rows.repeated_rows = 0.66;
  EXPECT_EQ(dense(cpu, rows), "groups");
  EXPECT_EQ(dense(avx2_cpu, rows), "runs");
  EXPECT_EQ(dense(portable_cpu, rows), "nothing");
}

TEST(Selector, KeepsSeveralVectorsOfLongRowsOutOfSlices) {
  Problem problem = on(cpu, even_rows(10'000, 16));
  problem.use.vectors = 2;
  EXPECT_EQ(best(problem, packing()).named(), "row-blocks");
  problem.statistics.shifted_rows = 0.9;
  EXPECT_EQ(best(problem, packing()).named(), "sell");
}

TEST(Selector, SizesPanelsByTheTypeOfY) {
  Problem problem = on(gpu, scattered());
  problem.scalar_bytes = 4;
  const int doubles = std::get<Panels>(best(problem, packing()).kernel).panel_slots;
  problem.use.y_bytes = 4;
  EXPECT_EQ(std::get<Panels>(best(problem, packing()).kernel).panel_slots, 2 * doubles);
}

TEST(Selector, SaysWhenItsTuningIsUnmeasured) {
  Device ampere = gpu;
  ampere.capability = 80;
  Options named;
  named.kernel = "tiles";
  for (const Device& device : {amd, ampere, portable_cpu}) {
    EXPECT_THAT(best(on(device, stencil())).reason, HasSubstr("unmeasured tuning"));
    EXPECT_THAT(best(on(device, stencil()), named).reason, EndsWith("%)"));
  }
  for (const Device& device : {gpu, cpu, avx2_cpu}) {
    EXPECT_THAT(best(on(device, stencil())).reason, EndsWith("%)"));
  }
}

Problem tuned(Problem problem, const Tuning& tuning) {
  problem.tuning = &tuning;
  return problem;
}

std::vector<double> values_in(const Tuning& tuning, DeviceKind kind) {
  std::vector<double> values;
  for (const Key& key : keys_of(kind)) values.push_back(tuning.sections.at(kind).*key.member);
  return values;
}

TEST(TuningFile, MovesTheChoiceOnItsOwnKindOfDevice) {
  const Tuning tuning = parse_tuning("rowfold-tuning 1\n[nvidia]\nslices_shifted = inf", "mine");
  const Best moved = best(tuned(on(gpu, stencil()), tuning));
  EXPECT_EQ(moved.named(), "tiles");
  EXPECT_THAT(moved.reason, EndsWith("by the thresholds in mine"));
  const Best kept = best(tuned(on(amd, stencil()), tuning));
  EXPECT_EQ(kept.named(), "slices");
  EXPECT_THAT(kept.reason, HasSubstr("mine has no [amd] section; unmeasured tuning"));
}

TEST(TuningFile, CanGiveAmdThePublishedRule) {
  const Tuning tuning =
      parse_tuning("rowfold-tuning 1\n[amd]\nteam_mean = 8\natomic_spread = 4", "");
  EXPECT_EQ(best(tuned(on(amd, scattered()), tuning)).named(), "team-per-row");
  EXPECT_EQ(best(tuned(on(amd, heavy_tail()), tuning)).named(), "nnz-atomic");
}

TEST(TuningFile, LeavesShapesAsTheyWereTimed) {
  const Tuning tuning = parse_tuning(
      "rowfold-tuning 1\n[nvidia]\ncache_share = inf\n[cpu]\ncache_share = inf", "mine");
  for (const Device& device : {gpu, cpu}) {
    EXPECT_TRUE(best(tuned(on(device, heavy_tail()), tuning)).narrow());
  }
}

TEST(TuningFile, OfVersion1IsReadInAnyLocale) {
  struct Comma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Comma));
  const Tuning tuning = read_tuning(ROWFOLD_TUNING_SAMPLES "/version-1.tuning");
  std::locale::global(before);
  EXPECT_EQ(values_in(tuning, DeviceKind::nvidia),
            (std::vector<double>{0.25, 0.125, 0.5, 6, 4, 1.25, 0.75, 0.625, 12, 5, infinite, 24, 2,
                                 16, 18, 64}));
  std::vector<double> given = values_in(tuning, DeviceKind::cpu);
  given.resize(9);
  EXPECT_EQ(given, (std::vector<double>{1.5, 0, 0.25, 3, 2.5, 1.125, 0.875, 0.375, 48}));
  const Thresholds& partly_given = tuning.sections.at(DeviceKind::amd);
  EXPECT_EQ(partly_given.team_mean, 32);
  EXPECT_EQ(partly_given.atomic_spread, built_in(DeviceKind::amd).atomic_spread);
}

TEST(TuningFile, MayEndItsLinesWithCarriageReturns) {
  const Tuning tuning = parse_tuning("# mine\rrowfold-tuning 1\r[cpu]\rsell_mean = 7\r", "");
  EXPECT_EQ(tuning.sections.at(DeviceKind::cpu).sell_mean, 7);
}

TEST(TuningFile, MayComeFromAWindowsEditor) {
  const Tuning tuning =
      parse_tuning("\xEF\xBB\xBFrowfold-tuning 1\r\n[cpu]\r\nsell_mean = 7\r\n", "");
  EXPECT_EQ(tuning.sections.at(DeviceKind::cpu).sell_mean, 7);
}

}  // namespace
}  // namespace rowfold::detail
