// The plug-in's choice of a way, on a made-up clock whose unit is one product of PETSc's.
#include "petsc/race.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace rowfold::petsc {
namespace {

using Times = std::array<double, all_ways.size()>;

constexpr Times gainful{1, 0.8, 0.7, 0.5, 0.3}, only_copies_gain{1, 1.1, 1.1, 0.6, 0.3},
    useless{1, 1.4, 1.2, 1.1, 1.3};

class Model final : public Ways {
 public:
  explicit Model(const Times& of_a_product) : product(of_a_product) {}

  /// One stretch of that many products, or as many outside any.
  void run(int products, bool in_a_stretch = true) {
    stretch_ = in_a_stretch ? ++stretches_ : 0;
    for (int i = 0; i < products; ++i) {
      race.run(stretch_);
      worst = std::min(worst, speed_up());
    }
  }

  double speed_up() const { return count_ / clock; }
  bool holds(Way way) const { return held_[way]; }

  Times product, set_up_time{0, 0, 3, 6, 40};
  double overrun = 1;
  double upkeep = 1;  ///< It is five times as much after a change.
  double clock = 0, worst = 1, funds = 0;
  int values = 0, pattern = 0;  ///< Each counts its changes.
  Race race{*this, funds};

 private:
  struct Copy {
    int values = 0, pattern = 0;
  };

  double now() override { return clock; }
  double price(Way way) override { return set_up_time[way] / overrun; }
  void drop(Way way) override { held_[way] = false; }

  bool set_up(Way way) override {
    clock += set_up_time[way];
    copy_[way] = {values, pattern};
    return held_[way] = true;
  }

  bool renew(Way way) override {
    clock += upkeep * (copy_[way].values == values ? 1 : 5);
    copy_[way].values = values;
    return copy_[way].pattern == pattern;
  }

  void multiply(Way way) override {
    ASSERT_TRUE(way == stock || held_[way]);
    ASSERT_TRUE(!copies(way) ||
                (stretch_ != 0 && copy_[way].values == values && copy_[way].pattern == pattern));
    clock += product[way];
    ++count_;
  }

  std::array<bool, all_ways.size()> held_{};
  std::array<Copy, all_ways.size()> copy_;
  std::uint64_t stretch_ = 0, stretches_ = 0;
  double count_ = 0;
};

TEST(Race, NeverLosesMuchAtAnyRhythmOrMoment) {
  const std::array<void (*)(Model&), 4> changes{[](Model&) {}, [](Model& A) { ++A.values; },
                                                [](Model& A) { ++A.pattern; },
                                                [](Model& A) { A.race.restart(); }};
  for (const Times& times : {gainful, only_copies_gain, useless}) {
    for (const auto change : changes) {
      for (int rhythm = 1; rhythm < 3000; rhythm += 1 + rhythm / 4) {
        for (const int every_other : {rhythm, 1}) {
          Model A(times);
          for (int turn = 0; A.clock < 6000; ++turn) {
            A.run(turn % 2 == 0 ? rhythm : every_other);
            change(A);
          }
          ASSERT_GE(A.worst, 0.95) << rhythm << " and " << every_other;
        }
      }
    }
  }
}

TEST(Race, EndsOnTheFastestWayAndKeepsNoOtherCopy) {
  for (const Times& times : {gainful, only_copies_gain, useless}) {
    Model A(times);
    for (int solve = 0; solve < 200; ++solve, ++A.values) A.run(100);
    const bool gains = times != useless;
    EXPECT_EQ(A.race.leader(), gains ? packed : stock);
    EXPECT_EQ(A.holds(packed), gains);
    EXPECT_FALSE(A.holds(copied));
    EXPECT_GT(A.speed_up(), gains ? 2.5 : 0.99);
  }
}

TEST(Race, MakesNoCopyThatCouldNotServeForLong) {
  for (const bool in_stretches : {false, true}) {
    Model A(gainful);
    for (int turn = 0; turn < 2000; ++turn) A.run(2, in_stretches);
    EXPECT_EQ(A.race.leader(), live);
    EXPECT_GT(A.speed_up(), 1.4);
  }
}

TEST(Race, GivesUpAWayThatHasBecomeSlow) {
  Model A(gainful);
  A.run(5000);
  A.product[packed] = 2;
  A.run(2000);
  EXPECT_EQ(A.race.leader(), copied);
}

TEST(Race, TriesAgainAWayThatMetNoise) {
  Model A(gainful);
  A.product[packed] = 2;
  A.run(500);
  ASSERT_EQ(A.race.leader(), copied);
  A.product = gainful;
  A.run(5000);
  EXPECT_EQ(A.race.leader(), packed);
}

TEST(Race, UsesACopyThatHasLeftItInDebt) {
  Model A(only_copies_gain);
  A.set_up_time[copied] = never;
  A.overrun = 20;
  for (int solve = 0; solve < 20; ++solve) A.run(50);
  EXPECT_GT(A.speed_up(), 1.6);
}

TEST(Race, TakesOverACycleInItsFirstSolveAndNeverLosesMuch) {
  for (const Times& times : {only_copies_gain, useless}) {
    for (const int cycles : {1, 3, 10, 100}) {
      Model A(times);
      A.race = Race(A, A.funds, of_cycles);
      A.set_up_time = {0, never, never, 1, 5};
      A.upkeep = 0.2;
      const double multigrid_set_up = 40;
      A.funds = multigrid_set_up * share_of_set_up;
      A.run(cycles);
      EXPECT_TRUE(A.holds(copied) || A.holds(packed) || cycles == 1 || times == useless);
      for (int solves = 1; solves < 200; ++solves, ++A.values) {
        ASSERT_GE((multigrid_set_up + solves * cycles) / (multigrid_set_up + A.clock), 0.95);
        A.run(cycles);
      }
    }
  }
}

TEST(Race, SpendsNoSavingsOfAnEarlierPattern) {
  Model A(gainful);
  A.run(5000);
  A.product = useless;
  const double before = A.clock;
  for (int turn = 0; turn < 50; ++turn) {
    A.race.restart();
    A.run(100);
  }
  EXPECT_GE(5000 / (A.clock - before), 0.95);
}

}  // namespace
}  // namespace rowfold::petsc
