// Solver steps as a caller sees them. steps_test.cpp checks their sums on every kernel.
#pragma once

#include "fixture.hpp"
#include "manners.hpp"

#include <support/events.hpp>

#include <algorithm>
#include <stdexcept>

namespace rowfold::test {

/// A * x is (4, 7), and b - A * x is (2, -4).
class Step : public testing::Test {
 protected:
  const Exec exec{};
  const CrsPlan plan{exec, upload<double>(sparse({{2, 1}, {-1, 4}}))};
  const Vec x = vec({1, 2}), b = vec({6, 3}), inverse_diagonal = vec({0.5, 0.25});
  const Vec w = vec({10, 20}), out = vec({-9, -9});
  double dot = 0;
};

TEST_F(Step, Residual) {
  plan.residual(exec, b, x, out);
  EXPECT_EQ(download(out), (Vector{2, -4}));
}

TEST_F(Step, Jacobi) {
  plan.jacobi_step(exec, 0.5, inverse_diagonal, b, x, out);
  EXPECT_EQ(download(out), (Vector{1.5, 1.5}));
}

TEST_F(Step, Chebyshev) {
  plan.chebyshev_step(exec, 2, inverse_diagonal, b, x, 3, w, out);
  EXPECT_EQ(download(w), (Vector{32, 58}));
  EXPECT_EQ(download(out), (Vector{33, 60}));
}

TEST_F(Step, ALongDotProductInFloatDoesNotDrift) {
  constexpr int rows = 1'000'000;
  Matrix identity{0, rows};
  for (int row = 0; row < rows; ++row) identity.add_row({row});
  identity.values.assign(rows, 1);
  const auto A = upload<float>(identity);
  const auto tenths = upload<float>(Vector(rows, 0.1L));
  const Kokkos::View<float*> y("y", rows), results("results", 1);
  for (const Options& options : {Options(), live(), capped(0)}) {
    const Plan own(exec, A, options);
    float waited_for = 0;
    own.apply_dot(exec, tenths, y, tenths, waited_for);
    own.apply_dot(exec, tenths, y, tenths, Kokkos::subview(results, 0));
    EXPECT_EQ(waited_for, 10000);
    EXPECT_EQ(download(results), Vector{10000});
  }
}

TEST_F(Step, DotWithXOrWithY) {
  plan.apply_dot(exec, x, out, x, dot);
  EXPECT_EQ(dot, 18);
  EXPECT_EQ(download(out), (Vector{4, 7}));

  const Vec results("results", 2);
  plan.apply_dot(exec, x, w, w, Kokkos::subview(results, 1));
  EXPECT_EQ(download(results), (Vector{0, 65}));
}

TEST_F(Step, RefusesVectorsThatDoNotFit) {
  using Error = std::runtime_error;
  const Vec three("three", 3);
  EXPECT_TRUE(throws<Error>("b has 3 rows, but a 2 x 2 matrix needs 2",
                            [&] { plan.residual(exec, three, x, out); }));
  EXPECT_TRUE(throws<Error>("z has 3 rows", [&] { plan.apply_dot(exec, x, out, three, dot); }));
  EXPECT_TRUE(throws<Error>("inverse_diagonal has 3 rows",
                            [&] { plan.jacobi_step(exec, 1, three, b, x, out); }));
  const CrsPlan tall(exec, upload<double>(sparse({{1, 0}, {0, 3}, {2, 0}})));
  EXPECT_TRUE(
      throws<Error>("jacobi_step needs a column for each row's diagonal entry, but A is 3 x 2",
                    [&] { tall.jacobi_step(exec, 1, three, three, x, three); }));
  EXPECT_TRUE(throws<Error>("this plan is empty", [&] { CrsPlan().residual(exec, b, x, out); }));
  EXPECT_EQ(download(out), (Vector{-9, -9}));
}

TEST_F(Step, RefusesToWorkInPlace) {
  using Error = std::runtime_error;
  EXPECT_TRUE(throws<Error>("x and x_next overlap in memory; jacobi_step cannot be done in place",
                            [&] { plan.jacobi_step(exec, 1, inverse_diagonal, b, x, x); }));
  EXPECT_TRUE(throws<Error>("x_next and w overlap", [&] {
    plan.chebyshev_step(exec, 1, inverse_diagonal, b, x, 1, w, w);
  }));
  const Vec three("three", 3);
  const Vec first(three.data(), 2), last(three.data() + 1, 2);
  EXPECT_TRUE(throws<Error>("b and r overlap", [&] { plan.residual(exec, first, x, last); }));
  EXPECT_TRUE(throws<Error>("z and y overlap", [&] { plan.apply_dot(exec, x, first, last, dot); }));
  EXPECT_EQ(download(x), (Vector{1, 2}));
  EXPECT_EQ(download(b), (Vector{6, 3}));
}

class StepManners : public testing::Test {
 protected:
  static constexpr int size = 9000;

  void take_all(const CrsPlan& plan) const {
    plan.residual(exec, b, x, y);
    plan.jacobi_step(exec, 1, b, b, x, y);
    plan.chebyshev_step(exec, 1, b, b, x, 1, w, y);
    plan.apply_dot(exec, x, y, x, result);
  }

  void TearDown() override { Kokkos::fence(); }

  const Exec exec = another_instance().value_or(Exec());
  Draw draw{Field::real};
  const Crs A = upload<double>(draw.matrix(std::vector<std::int64_t>(size, 3), size));
  const Vec x = vec(draw.numbers(size)), b = vec(draw.numbers(size));
  const Vec y = Vec("y", size), w = Vec("w", size);
  const Kokkos::View<double> result = Kokkos::View<double>("result");
};

TEST_F(StepManners, NoAllocationOrFenceAfterTheFirst) {
  for (const Options& options : all_options()) {
    const CrsPlan plan(exec, A, options);
    take_all(plan);
    const Events events = record([&] { take_all(plan); });
    EXPECT_EQ(events.allocations, Labels{}) << options.kernel;
    EXPECT_EQ(events.fences, Labels{}) << options.kernel;
    for (const std::string& label : events.kernels) EXPECT_PRED1(is_ours, label);
  }
}

TEST_F(StepManners, TunedKernelsTakeOnePass) {
  const auto second_passes = [&](const Options& options) {
    const CrsPlan plan(exec, A, options);
    const Labels kernels = record([&] { take_all(plan); }).kernels;
    return std::count(kernels.begin(), kernels.end(), "rowfold::step");
  };
  const char* slices = detail::Backend<Exec>::gpu ? "slices" : general_kernel;
  for (const Options& options :
       {Options(), packing(), named(general_kernel), named(slices), named("sell", true)}) {
    EXPECT_EQ(second_passes(options), 0) << options.kernel;
  }
  EXPECT_EQ(second_passes(named("nnz-atomic")), 3);
}

TEST_F(StepManners, ADotProductKeepsWithinTheMemoryLimit) {
  const auto growth = [&](std::size_t limit, double& dot) {
    const CrsPlan plan(exec, A, capped(limit, named(general_kernel)));
    const std::size_t before = plan.extra_bytes();
    plan.apply_dot(exec, x, y, y, dot);
    return plan.extra_bytes() - before;
  };
  double fused = 0, unfused = 0;
  EXPECT_GT(growth(SIZE_MAX, fused), 0U);
  EXPECT_EQ(growth(pick(exec, A, named(general_kernel)).extra_bytes, unfused), 0U);
  EXPECT_GT(fused, 0);
  EXPECT_NEAR(unfused, fused, size * 0x1p-53 * fused);
}

}  // namespace rowfold::test
