// Finds the fastest way to do one kind of product with one pattern, and never loses much by trying.
// A whole multigrid cycle can be raced as if it were a product.
//
// Which way is fastest turns on the processor and on the matrix, and it is often PETSc's own. So a
// few products of each way are timed. All trials are paid for out of funds: most of the time
// saved so far, plus a small allowance on the time that PETSc would have taken.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>

namespace rowfold::petsc {

/// By rising cost of set-up. The last two multiply by a copy of the matrix. The first of those,
/// which only a cycle has, is quicker to make.
enum Way : std::uint8_t { stock, unplanned, live, copied, packed };

inline constexpr std::array all_ways{stock, unplanned, live, copied, packed};
inline constexpr double never = std::numeric_limits<double>::infinity();

/// The shares of the time saved, and of the time that GAMG sets up, that go into the funds.
inline constexpr double reinvested = 0.75, share_of_set_up = 0.035;

/// What depends on the size of the job that is raced.
struct Pace {
  /// The share of PETSc's time that goes into the funds. What is left of a twentieth, and of the
  /// savings, covers a cost that turns out higher than was thought.
  double allowance;
  /// The number of the job before which another way is first tried, and after which a copy may be.
  std::int64_t first_review, first_copy;
  /// What it takes to compare a copy with the original, in PETSc's jobs.
  double upkeep;
};

/// The matrix that is multiplied most gets to its copy first, and so is first to draw on the funds.
inline constexpr Pace of_products{0.03, 8, 24, 2};
/// The products within a cycle have an allowance of their own.
inline constexpr Pace of_cycles{0.01, 2, 0, 0.3};

/// What a copy's plan is told to expect: enough for any form but a new order, which costs several
/// times as much as a race has budgeted.
inline constexpr std::int64_t expected_calls = 400;

/// In seconds. All races share them, so that a multigrid's finest level pays for the others.
inline double shared_funds = 0;

constexpr bool copies(Way way) {
  return way >= copied;
}

/// What a race asks of the ways. Times are in seconds.
class Ways {
 public:
  virtual ~Ways() = default;

  virtual double now() = 0;
  /// What a job is thought to take, where to time it would mean to wait for it. Otherwise empty.
  virtual std::optional<double> estimate(Way) { return std::nullopt; }
  /// About how long `set_up` would take. It is `never` for a way that does not suit the matrix.
  virtual double price(Way way) = 0;
  /// False if the way turns out not to suit the matrix.
  virtual bool set_up(Way way) = 0;
  /// Compares a copy with the matrix, and takes any new values. False if the pattern has changed.
  virtual bool renew(Way copy) = 0;
  virtual void drop(Way way) = 0;
  virtual void multiply(Way way) = 0;
};

class Race {
 public:
  Race(Ways& ways, double& funds, Pace pace = of_products)
      : ways_(&ways), funds_(&funds), pace_(pace) {}

  /// Does one product. A stretch is a run of products in which the matrix cannot change, and has a
  /// number of its own. Outside any, `stretch` is zero and no copy is used.
  void run(std::uint64_t stretch);

  /// For a new pattern, or none. Debts stay in the funds, but savings lapse.
  void restart();

  Way leader() const;
  /// Whether the job that is running is a timed lap.
  bool is_timing() const { return is_timing_; }
  bool has_tried_any() const {
    return runners_[unplanned].next_try + runners_[packed].next_try > 0;
  }

 private:
  static constexpr int laps = 4;

  struct Runner {
    bool ready = false;
    int laps_owed = 0, laps_run = 0;
    std::array<double, laps> latest{never, never, never, never};
    double seconds = never;        ///< The least of the latest laps, since noise only adds.
    std::int64_t next_try = 0;     ///< A way that has lost may have met noise.
    std::uint64_t current_in = 0;  ///< The stretch in which a copy was last compared.
  };

  void count(std::uint64_t stretch);
  void take_estimates();
  void review(std::uint64_t stretch);
  void try_another_way(std::uint64_t stretch);
  Way choose(std::uint64_t stretch);
  bool is_worth_renewing(double saving) const;
  void earn(double seconds);

  template <class Work>
  double timed(Work work);

  Ways* ways_;
  double* funds_;
  Pace pace_;
  bool is_timing_ = false;
  double earned_ = 0;
  std::array<Runner, all_ways.size()> runners_{Runner{true, laps}};
  std::int64_t products_ = 0, next_review_ = pace_.first_review, next_timing_ = 32;
  std::uint64_t stretch_ = 0;
  std::int64_t in_this_stretch_ = 0, in_last_stretch_ = 0;
  double upkeep_ = 0;  ///< What renewing a copy is thought to take.
};

}  // namespace rowfold::petsc
