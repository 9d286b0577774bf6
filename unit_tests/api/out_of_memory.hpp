// Memory that cannot be had: a limit, or an allocation that fails.
#pragma once

#include "fixture.hpp"

#include <support/events.hpp>

#include <algorithm>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

namespace rowfold::test {

class OutOfMemory : public testing::Test {
 protected:
  void expect_right(const CrsPlan& plan, const char* mode, const Matrix& planned) {
    const Call call = draw_call(draw, planned, mode);
    const Vec x = vec(call.x), y = vec(call.y);
    plan.apply(exec, mode, 1, x, 0, y);
    EXPECT_TRUE(matches_reference(planned, call, download(y), 0x1p-53L));
  }
  void expect_right(const CrsPlan& plan, const char* mode) { expect_right(plan, mode, matrix); }

  static void expect_refusal_before_allocation(const std::string& words, const Action& action) {
    const Events events = record([&] { EXPECT_TRUE(throws<std::length_error>(words, action)); });
    EXPECT_EQ(std::count_if(events.allocations.begin(), events.allocations.end(), is_ours), 0);
  }

  static bool always(int) { return true; }

  const Exec exec{};
  Draw draw{Field::real};
  const Matrix matrix = with_a_long_row(draw);
  const Crs A = upload<double>(matrix);
};

TEST_F(OutOfMemory, AFormatOverTheLimitIsRefusedBeforeItIsAllocated) {
  for (const KernelInfo& kernel : kernels()) {
    const Options options = named(kernel.name, kernel.needs_pack);
    const std::size_t bytes = rowfold::pick(exec, A, options).extra_bytes;
    if (bytes == 0) continue;
    expect_refusal_before_allocation(
        kernel.name + " needs up to " + std::to_string(bytes) + " bytes",
        [&] { return CrsPlan(exec, A, capped(bytes - 1, options)); });
  }
}

TEST_F(OutOfMemory, AFormatThatNoMachineHoldsIsRefusedWithoutALimit) {
  const std::int64_t size = 600000;  // Padded to its first row, it has 3.6e11 entries.
  const Kokkos::View<int*> row_map("row_map", size + 1);
  Kokkos::deep_copy(Kokkos::subview(row_map, std::pair<std::int64_t, std::int64_t>(1, size + 1)),
                    static_cast<int>(size));
  const Crs B = csr(size, 1, row_map, Kokkos::View<int*>("entries", size), Vec("values", size));
  expect_refusal_before_allocation("needs up to",
                                   [&] { return CrsPlan(exec, B, named("ell", true)); });
}

TEST_F(OutOfMemory, TuningPassesOverWhatCannotBeAllocated) {
  // Even rows have rivals to time on every processor.
  const Matrix even = draw.matrix(std::vector<std::int64_t>(300, 5), 40000);
  const Crs B = upload<double>(even);
  for (const int granted : {0, 1, 2}) {
    CrsPlan plan;
    const int failures =
        with_failing_allocations([=](int attempt) { return attempt >= granted; },
                                 [&] { plan = CrsPlan(exec, B, tuned(packing())); });
    EXPECT_GT(failures, 0);
    expect_right(plan, "N", even);
  }
}

TEST_F(OutOfMemory, ADotProductWithoutItsPartsTakesTwoPasses) {
  const CrsPlan plan(exec, upload<double>(sparse({{1, 2}, {0, 3}})), named(general_kernel));
  const Vec x = vec({1, 2}), y("y", 2);
  double dot = 0;
  EXPECT_EQ(with_failing_allocations(always, [&] { plan.apply_dot(exec, x, y, x, dot); }), 1);
  EXPECT_EQ(dot, 17);
  EXPECT_EQ(with_failing_allocations(always, [&] { plan.apply_dot(exec, x, y, y, dot); }), 0);
  EXPECT_EQ(dot, 61);
}

TEST_F(OutOfMemory, TheSelectorFallsBackAndSaysSo) {
  // On every back end, this many products repay a stored transpose.
  Options lasting = packing();
  lasting.expected_calls = 1'000'000;
  int fallbacks = 0;
  for (const Options& options : {Options{}, packing(), lasting}) {
    CrsPlan plan;
    const int failed[] = {
        with_failing_allocations(always, [&] { plan = CrsPlan(exec, A, options); }),
        with_failing_allocations(always, [&] { expect_right(plan, "T"); })};
    expect_right(plan, "N");
    EXPECT_EQ(plan.extra_bytes(), 0U);
    for (const int transposed : {0, 1}) {
      const std::string reason = plan.decision(transposed == 1 ? "T" : "N").reason;
      EXPECT_EQ(reason.find("allocat") != std::string::npos, failed[transposed] > 0) << reason;
      fallbacks += failed[transposed];
    }
  }
  EXPECT_GT(fallbacks, 0);
}

TEST_F(OutOfMemory, TheSelectorSurvivesAnyOneFailure) {
  for (const Options& options : {Options{}, packing()}) {
    for (int number = 0, failed = 1; failed > 0; ++number) {
      failed = with_failing_allocations([=](int attempt) { return attempt == number; },
                                        [&] {
                                          const CrsPlan plan(exec, A, options);
                                          for (const char* mode : {"N", "T"})
                                            expect_right(plan, mode);
                                        });
    }
  }
}

TEST_F(OutOfMemory, ANamedKernelThrowsAndItsPlanStaysUsable) {
  const CrsPlan plan(exec, A, named("sell", true));
  with_failing_allocations(always, [&] {
    EXPECT_TRUE(throws<std::bad_alloc>("could not allocate", [&] { expect_right(plan, "T"); }));
    EXPECT_TRUE(throws<std::bad_alloc>("could not allocate",
                                       [&] { return CrsPlan(exec, A, named("sell", true)); }));
  });
  for (const char* mode : {"N", "T"}) expect_right(plan, mode);
}

TEST_F(OutOfMemory, RepeatableBitsAreNeverGivenUpForMemory) {
  const CrsPlan plan(exec, A, repeatable(capped(0)));
  expect_right(plan, "N");
  EXPECT_TRUE(throws<std::length_error>("the limit is 0", [&] { expect_right(plan, "T"); }));
  with_failing_allocations(always, [&] {
    const CrsPlan uncapped(exec, A, repeatable());
    EXPECT_TRUE(throws<std::bad_alloc>("could not allocate", [&] { expect_right(uncapped, "T"); }));
  });
}

}  // namespace rowfold::test
