// Matrices that change behind a handle's or a plan's back.
#pragma once

#include "fixture.hpp"

#include <support/changes.hpp>
#include <support/events.hpp>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>

namespace rowfold::test {

class Stale : public testing::Test {
 protected:
  static constexpr int rows = 30000;

  void overwrite(const Matrix& with) const {
    Kokkos::deep_copy(A.graph.row_map, upload<int>(with.row_map));
    Kokkos::deep_copy(A.graph.entries, upload<int>(with.entries));
    Kokkos::deep_copy(A.values, vec(with.values));
  }

  testing::AssertionResult multiplies(Handle& handle, const char* mode, const Matrix& held) {
    const Call call = draw_call(draw, held, mode);
    const Vec y = vec(call.y);
    rowfold::spmv(&handle, mode, 1, A, vec(call.x), 0, y);
    return matches_reference(held, call, download(y), std::numeric_limits<double>::epsilon());
  }

  void expect_to_follow(const Matrix& before, const Matrix& after) {
    for (const Options& options : {Options(), repeatable(), packing(), named("slices")}) {
      for (const char* mode : {"N", "T"}) {
        SCOPED_TRACE(options.kernel + mode);
        A = upload<double>(before);
        Handle handle(options);
        EXPECT_TRUE(multiplies(handle, mode, before));
        overwrite(after);
        if (options.pack) handle.refresh_values(Exec());
        EXPECT_TRUE(multiplies(handle, mode, after));
      }
    }
  }

  /// `link` is one more entry, in that row and five columns to the right.
  Matrix band(std::int64_t size, std::int64_t reach, std::int64_t link = -1) {
    Matrix matrix{0, size};
    for (std::int64_t row = 0; row < size; ++row) {
      std::vector<std::int64_t> columns;
      for (auto column = std::max<std::int64_t>(row - reach, 0);
           column <= std::min(row + reach, size - 1); ++column) {
        columns.push_back(column);
      }
      if (row == link) columns.push_back(row + 5);
      matrix.add_row(columns);
    }
    return draw.with_values(matrix);
  }

  Draw draw{Field::real};
  const Matrix original = draw.matrix(std::vector<std::int64_t>(rows, 12), rows);
  Crs A = upload<double>(original);
};

TEST_F(Stale, AHandleFollowsTheSortingOfOneRow) {
  const Matrix sorted = band(30, 13);
  Matrix unsorted = sorted;
  const std::int64_t place = sorted.row_map[10] + 11;
  std::swap(unsorted.entries[place], unsorted.entries[place + 1]);
  std::swap(unsorted.values[place], unsorted.values[place + 1]);
  expect_to_follow(unsorted, sorted);
}

TEST_F(Stale, AHandleFollowsOneOffset) {
  const Matrix before = band(30, 1);
  Matrix after = before;
  --after.row_map[20];
  expect_to_follow(before, after);
}

TEST_F(Stale, AHandleFollowsOneEntryToAnotherRow) {
  expect_to_follow(band(1000, 1, 100), band(1000, 1, 110));
}

TEST_F(Stale, AHandleFollowsChangesWithoutWaitingOrAllocating) {
  Handle handle;
  const Vec x("x", rows), y("y", rows);
  const auto multiply = [&] {
    for (const char* mode : {"N", "T"}) rowfold::spmv(Exec(), &handle, mode, 1, A, x, 0, y);
  };
  multiply();
  Matrix held = original;
  for (int kind = 0; kind < kinds_of_change; ++kind) {
    overwrite(held = changed(draw, held, kind));
    const Events events = record(multiply);
    EXPECT_EQ(events.allocations, Labels{});
    EXPECT_TRUE(std::none_of(events.fences.begin(), events.fences.end(), is_ours));
    EXPECT_TRUE(multiplies(handle, kind % 2 == 0 ? "N" : "T", held));
  }
}

TEST_F(Stale, ARefreshChecksTheNewPatternOfAPackedHandle) {
  Handle handle(packing());
  EXPECT_TRUE(multiplies(handle, "N", original));
  Matrix broken = original;
  broken.entries[777] = rows;
  overwrite(broken);
  EXPECT_TRUE(throws<std::runtime_error>("column 30000", [&] { handle.refresh_values(Exec()); }));
  overwrite(original);
  handle.refresh_values(Exec());
  EXPECT_TRUE(multiplies(handle, "N", original));
}

TEST_F(Stale, ResetLetsGoOfTheMatrixAndKeepsTheOptions) {
  const int holders = A.values.use_count();
  Handle handle(named("sell", true));
  EXPECT_TRUE(multiplies(handle, "N", original));
  EXPECT_GT(A.values.use_count(), holders);
  handle.reset();
  EXPECT_EQ(A.values.use_count(), holders);
  Matrix after = original;
  after.entries[777] = (after.entries[777] + 1) % rows;
  overwrite(after);
  EXPECT_TRUE(multiplies(handle, "N", after));
  EXPECT_EQ(handle.plan().decision().kernel, "sell");
}

class Checked : public Stale {
 protected:
  void SetUp() override { setenv("ROWFOLD_CHECK", "1", 1); }
  void TearDown() override { unsetenv("ROWFOLD_CHECK"); }

  const Vec x = Vec("x", rows), y = Vec("y", rows);
};

TEST_F(Checked, OneChangedColumnOrOffsetThrowsWhereItBreaksAPromise) {
  Matrix column = original, offset = original;
  column.entries[777] = (column.entries[777] + 1) % rows;
  ++offset.row_map[777];
  for (const Matrix& after : {column, offset}) {
    overwrite(original);
    const CrsPlan plan(Exec(), A);
    Handle handle, packed(packing());
    EXPECT_TRUE(multiplies(handle, "T", original));
    EXPECT_TRUE(multiplies(packed, "T", original));
    overwrite(after);
    EXPECT_TRUE(throws<std::runtime_error>("make a new plan",
                                           [&] { plan.apply(Exec(), "N", 1, x, 0, y); }));
    EXPECT_TRUE(
        throws<std::runtime_error>("make a new plan", [&] { plan.residual(Exec(), x, x, y); }));
    EXPECT_TRUE(multiplies(handle, "T", after));
    EXPECT_TRUE(throws<std::runtime_error>("pattern has changed since it was packed",
                                           [&] { EXPECT_TRUE(multiplies(packed, "T", after)); }));
    packed.refresh_values(Exec());
    EXPECT_TRUE(multiplies(packed, "T", after));
  }
}

TEST_F(Checked, OneChangedValueThrowsOnlyIfItWasPacked) {
  Handle live, packed(named("sell", true));
  EXPECT_TRUE(multiplies(live, "N", original));
  EXPECT_TRUE(multiplies(packed, "N", original));
  Matrix after = original;
  after.values[777] *= 2;
  overwrite(after);
  EXPECT_TRUE(multiplies(live, "N", after));
  EXPECT_TRUE(throws<std::runtime_error>("refresh_values",
                                         [&] { EXPECT_TRUE(multiplies(packed, "N", after)); }));
  packed.refresh_values(Exec());
  EXPECT_TRUE(multiplies(packed, "N", after));
}

TEST_F(Checked, ABrokenPromiseOfSymmetryThrows) {
  Options options;
  options.symmetric = true;
  const Crs kept = upload<double>(sparse({{1, 2}, {2, 3}}));
  const Vec in("in", 2), out("out", 2);
  const CrsPlan plan(Exec(), kept, options);
  plan.apply(Exec(), "T", 1, in, 0, out);
  Kokkos::deep_copy(kept.values, vec({1, 2, 4, 3}));
  EXPECT_TRUE(throws<std::runtime_error>("not equal to its transpose",
                                         [&] { plan.apply(Exec(), "T", 1, in, 0, out); }));
}

TEST_F(Checked, MatricesInTurnAreRemarkedOnOnce) {
  const Crs other = upload<double>(original);
  Handle handle;
  testing::internal::CaptureStderr();
  for (int call = 0; call < 10; ++call) {
    rowfold::spmv(&handle, "N", 1, call % 2 == 0 ? A : other, x, 0, y);
  }
  const std::string said = testing::internal::GetCapturedStderr();
  EXPECT_NE(said.find("keeps planning again"), std::string::npos);
  EXPECT_EQ(std::count(said.begin(), said.end(), '\n'), 1);
}

}  // namespace rowfold::test
