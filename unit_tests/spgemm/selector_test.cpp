// The selector, for machines that this one need not be.
#include <rowfold/detail/spgemm/long_rows.hpp>
#include <rowfold/detail/spgemm/row_per_thread.hpp>
#include <rowfold/detail/spgemm/selector.hpp>
#include <rowfold/detail/spgemm/team_kernels.hpp>
#include <rowfold/detail/spgemm/team_per_tile.hpp>

#include <gtest/gtest.h>

#include <cstdint>
#include <string>

namespace rowfold::detail::thin {
namespace {

Statistics factor_with(std::int64_t rows, std::int64_t cols, std::int64_t mean,
                       std::int64_t longest) {
  Statistics factor{rows, cols, mean * rows};
  factor.longest = longest;
  return factor;
}

/// A million rows in each factor, on a GPU.
Problem problem_with(std::int64_t longest, std::int64_t width, std::int64_t b_row = 4) {
  constexpr std::int64_t rows = 1'000'000;
  Problem problem;
  problem.A = factor_with(rows, rows, 8, longest);
  problem.B = factor_with(rows, width, b_row, b_row);
  problem.device = {DeviceKind::nvidia, 32, 132, 0, 0, 90};
  return problem;
}

TEST(ThinSelector, FollowsTheSpaceTheWidthAndTheRows) {
  EXPECT_EQ(select(problem_with(8, 32), {}).kernel, Kernel::team_per_tile);
  EXPECT_EQ(select(problem_with(5000, 4096), {}).kernel, Kernel::team_per_tile);
  EXPECT_EQ(select(problem_with(8, 512, 40), {}).kernel, Kernel::warp_per_entry);
  Problem cpu = problem_with(5000, 512, 40);
  cpu.device.kind = DeviceKind::cpu;
  EXPECT_EQ(select(cpu, {}).kernel, Kernel::row_per_thread);
}

TEST(ThinSelector, SaysWhatIsUnmeasured) {
  Problem problem = problem_with(8, 32);
  EXPECT_EQ(select(problem, {}).reason.find("unmeasured"), std::string::npos);
  problem.device.kind = DeviceKind::amd;
  EXPECT_NE(select(problem, {}).reason.find("unmeasured"), std::string::npos);
}

TEST(ThinSelector, StoresPlacesOnlyWhereItChoosesForAGpu) {
  Problem problem = problem_with(8, 512);
  EXPECT_GT(select(problem, {}).places.most_bytes, 0);
  EXPECT_EQ(select(problem, {"row-per-thread"}).places.most_bytes, 0);
  EXPECT_EQ(select(problem, {"", 64}).places.most_bytes, 0);
  problem.device.kind = DeviceKind::cpu;
  EXPECT_EQ(select(problem, {}).places.most_bytes, 0);
}

TEST(ThinSelector, SpreadsASmallMatrixOverTheCard) {
  Problem problem = problem_with(8, 512);
  const Schedule large = select(problem, {}).rows;
  problem.A = factor_with(5000, problem.B.rows, 4, 8);
  const Schedule small = select(problem, {}).rows;
  EXPECT_GE(25'000 / small.span, problem.device.processors);
  EXPECT_GT(small.entry_shift, large.entry_shift);
}

TEST(ThinSelector, GivesEveryProcessorAPieceOfOneHugeRow) {
  for (const std::int64_t width : {32, 512, 4096}) {
    for (const DeviceKind kind : {DeviceKind::cpu, DeviceKind::nvidia}) {
      Problem problem = problem_with(4'000'000, width);
      problem.device.kind = kind;
      EXPECT_GE(problem.A.longest / select(problem, {}).piece_entries, problem.device.processors);
    }
  }
}

TEST(ThinSelector, KeepsTheWorstWorkspaceBelowTheFactors) {
  for (std::int64_t width = 1; width < 100'000'000; width = width * 3 + 1) {
    const Problem problem = problem_with(4'000'000, width, 1);
    LongRows<CsrRef<double, int, int>> worst;  // Every row makes just two pieces.
    worst.pieces = problem.A.nnz / select(problem, {}).piece_entries;
    worst.count = worst.pieces / 2;
    worst.width = width;
    EXPECT_LT(bytes_of([&](Carver& carve) { worst.lay_out(carve); }),
              static_cast<std::size_t>(12 * (problem.A.nnz + problem.B.nnz) + 8 * problem.A.rows));
  }
}

template <int Lanes>
void expect_to_fit(const Schedule& schedule, Kernel kernel, int scalar_bytes) {
  if (kernel == Kernel::row_per_thread) {  // Its teams shrink until they fit.
    EXPECT_LE(schedule.team_size, most_team_threads);
    EXPECT_LE(ThreadScratch(schedule.chunk, scalar_bytes).bytes(), max_scratch_bytes);
    EXPECT_LE(ThreadScratch(schedule.counting_chunk, 0).bytes(), max_scratch_bytes);
    return;
  }
  EXPECT_LE(schedule.team_size * Lanes, most_team_threads);
  if (kernel == Kernel::team_per_tile) {
    EXPECT_LE(schedule.chunk * (scalar_bytes + 4), max_scratch_bytes - 32);
    EXPECT_LE(TileMarks(schedule, schedule.counting_chunk).bytes(), max_scratch_bytes - 16);
    return;
  }
  using Scratch = TeamScratch<BasicWarp<Lanes, false>>;
  EXPECT_LE(Scratch(schedule.chunk, scalar_bytes, schedule.team_size).bytes(), max_scratch_bytes);
  EXPECT_LE(Scratch(schedule.counting_chunk, 0, schedule.team_size).bytes(), max_scratch_bytes);
}

TEST(ThinSelector, AsksAGpuForNoMoreThanItGrants) {
  Problem problem = problem_with(4'000'000, 1'000'000);
  for (const char* kernel : kernel_names) {
    for (const int chunk : {0, 1, 4097, 1'000'000}) {
      for (const int scalar_bytes : {1, 4, 8, 16}) {
        for (const int lanes : {32, 64}) {
          problem.scalar_bytes = scalar_bytes;
          problem.device.lanes = lanes;
          const Choice choice = select(problem, {kernel, chunk});
          const auto expect = lanes == 32 ? expect_to_fit<32> : expect_to_fit<64>;
          expect(choice.rows, choice.kernel, scalar_bytes);
          const bool tiled = choice.kernel == Kernel::team_per_tile;
          expect(choice.pieces, tiled ? Kernel::team_per_row : choice.kernel, scalar_bytes);
        }
      }
    }
  }
}

}  // namespace
}  // namespace rowfold::detail::thin
