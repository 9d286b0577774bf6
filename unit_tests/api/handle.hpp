// SPMVHandle: its algorithm names, and when it plans.
#pragma once

#include "fixture.hpp"

#include <support/events.hpp>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

namespace rowfold::test {

class Handles : public Small {
 protected:
  /// Whether the product analysed the matrix.
  bool plans(Handle& handle, const Crs& matrix, const Vector& expected) const {
    const Labels run = record([&] { EXPECT_EQ(product(handle, matrix), expected); }).kernels;
    return std::count(run.begin(), run.end(), "rowfold::statistics") > 0;
  }
};

/// As a CrsMatrix with const ordinals is.
struct Unassignable : Crs {
  const int fixed = 0;
};

TEST_F(Handles, TakeAMatrixThatCannotBeAssigned) {
  SPMVHandle<Exec, Unassignable, Vec, Vec> handle;
  rowfold::spmv(exec, &handle, "N", 1, Unassignable{A}, x, 0, y);
  rowfold::spmv(exec, &handle, "N", 1, Unassignable{with_values({0, 0, 0})}, x, 2, y);
  EXPECT_EQ(download(y), Vector({14, 12}));
}

TEST_F(Handles, TakeKokkosKernelsAlgorithmNames) {
  EXPECT_EQ(Handle().get_algorithm(), SPMV_DEFAULT);
  for (const auto& known : {std::pair{SPMV_DEFAULT, "SPMV_DEFAULT"},
                            {SPMV_FAST_SETUP, "SPMV_FAST_SETUP"},
                            {SPMV_NATIVE, "SPMV_NATIVE"},
                            {SPMV_MERGE_PATH, "SPMV_MERGE_PATH"},
                            {SPMV_NATIVE_MERGE_PATH, "SPMV_NATIVE_MERGE_PATH"}}) {
    Handle handle = known.first;
    EXPECT_STREQ(get_spmv_algorithm_name(handle.get_algorithm()), known.second);
    EXPECT_EQ(product(handle, A), (Vector{7, 6}));
  }
}

TEST_F(Handles, RefuseAlgorithmsForBlocksAndUnknownOnes) {
  for (const auto& known : {std::pair{SPMV_BSR_V41, "SPMV_BSR_V41"},
                            {SPMV_BSR_V42, "SPMV_BSR_V42"},
                            {SPMV_BSR_TC, "SPMV_BSR_TC"}}) {
    EXPECT_TRUE(throws<std::invalid_argument>(
        known.second + std::string(" cannot be used with a CrsMatrix"),
        [&] { return Handle(known.first); }));
  }
  enum class Foreign { native = 2, unknown = 8 };
  EXPECT_STREQ(get_spmv_algorithm_name(Foreign::native), "SPMV_NATIVE");
  EXPECT_TRUE(throws<std::invalid_argument>("no SPMVAlgorithm number 8",
                                            [] { return Handle(Foreign::unknown); }));
}

TEST_F(Handles, PlanOnceAtFirstUse) {
  Handle handle;
  EXPECT_TRUE(throws<std::runtime_error>("plan is empty", [&] { handle.plan().decision(); }));
  EXPECT_TRUE(plans(handle, A, {7, 6}));
  EXPECT_FALSE(plans(handle, A, {7, 6}));
  Handle moved = std::move(handle);
  EXPECT_FALSE(plans(moved, A, {7, 6}));
}

TEST_F(Handles, SetUpOnlyTheModesInUse) {
  Handle handle;
  rowfold::spmv(&handle, "T", 1, A, y, 0, x);
  EXPECT_EQ(download(x), (Vector{10, 60, 20}));
  EXPECT_TRUE(throws<std::runtime_error>("not been set up", [&] { handle.plan().decision("N"); }));
  EXPECT_EQ(product(handle, A), (Vector{50, 180}));
}

TEST_F(Handles, ReadLiveValuesUnlessAskedToPack) {
  Handle live;
  Handle packed(named("sell", true));
  packed.refresh_values(exec);
  product(live, A);
  product(packed, A);
  EXPECT_EQ(packed.plan().decision().kernel, "sell");
  Kokkos::deep_copy(A.values, vec({2, 4, 6}));
  EXPECT_EQ(product(live, A), (Vector{14, 12}));
  EXPECT_EQ(product(packed, A), (Vector{7, 6}));
  packed.refresh_values(exec);
  EXPECT_EQ(product(packed, A), (Vector{14, 12}));
}

TEST_F(Handles, RebindToOtherValuesAndPlanAgainForAnotherPattern) {
  const Crs other = upload<double>(sparse({{0, 0, 4}, {5, 6, 0}}));
  for (const Options& options : all_options()) {
    SCOPED_TRACE(options.kernel);
    Handle handle(options);
    EXPECT_TRUE(plans(handle, A, {7, 6}));
    EXPECT_FALSE(plans(handle, with_values({2, 4, 6}), {14, 12}));
    EXPECT_TRUE(plans(handle, other, {12, 17}));
  }
}

TEST_F(Handles, OutliveARefusedMatrix) {
  Handle handle;
  product(handle, A);
  const Crs broken = upload<double>(Matrix{2, 3, {0, 1, 2}, {0, 3}, {1, 1}});
  EXPECT_TRUE(throws<std::runtime_error>("column 3", [&] { product(handle, broken); }));
  EXPECT_EQ(product(handle, with_values({2, 4, 6})), (Vector{14, 12}));
}

}  // namespace rowfold::test
