#include "policy/payback.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace rowfold::policy {
namespace {

TEST(Payback, NeedsEnoughProductsAhead) {
  EXPECT_FALSE(pays({30, 0.5}, 59));
  EXPECT_TRUE(pays({30, 0.5}, 60));
  EXPECT_TRUE(pays({0, 0.5}, 0));
}

TEST(Payback, NeedsTheFundsHoweverManyProductsAreAhead) {
  EXPECT_FALSE(pays({30, 0.5}, 1'000'000, 29));
  EXPECT_TRUE(pays({30, 0.5}, 60, 30));
  EXPECT_FALSE(pays({0, 0.5}, 60, -1));
}

TEST(Payback, RefusesWhatSavesNothingOrCannotBeHad) {
  EXPECT_FALSE(pays({1, 0}, INT64_MAX));
  EXPECT_FALSE(pays({1, -0.1}, INT64_MAX));
  EXPECT_FALSE(pays({INFINITY, 0.5}, INT64_MAX));
}

TEST(Payback, ForecastsFromHowTheErrorHasFallen) {
  EXPECT_NEAR(iterations_left(100, 1, 1e-2, 1e-8), 300, 1);
  EXPECT_EQ(iterations_left(100, 1, 0.999, 1e-8), 1600);
  EXPECT_EQ(iterations_left(100, 1, 0.5, 0), 1600);
  for (const double now : {1.0, 5.0, double{NAN}})
    EXPECT_EQ(iterations_left(100, 1, now, 1e-8), 100);
  for (const double now : {1e-9, 0.0}) EXPECT_EQ(iterations_left(100, 1, now, 1e-8), 0);
}

}  // namespace
}  // namespace rowfold::policy
