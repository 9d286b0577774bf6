// Finds the fastest way to do one kind of product with one pattern, and never loses much by trying.
//
// Which way is fastest turns on the processor and on the matrix, and it is often PETSc's own. So a
// few products of each way are timed. All trials are paid for out of funds: most of the time
// saved so far, plus a small allowance on the time that PETSc would have taken.
#pragma once

#include <array>
#include <cstdint>
#include <limits>

namespace rowfold::petsc {

/// By rising cost of set-up. The last two multiply by a copy of the matrix.
enum Way : std::uint8_t { stock, unplanned, live, in_blocks, packed };

inline constexpr std::array all_ways{stock, unplanned, live, in_blocks, packed};
inline constexpr double never = std::numeric_limits<double>::infinity();

/// The shares of PETSc's time, and of the time saved, that go into the funds. What is left of a
/// twentieth, and of the savings, covers a cost that turns out higher than was thought.
inline constexpr double allowance = 0.03, reinvested = 0.75;

/// In seconds. All races share them, so that a multigrid's finest level pays for the others.
inline double shared_funds = 0;

constexpr bool copies(Way way) {
  return way >= in_blocks;
}

/// What a race asks of the ways. Times are in seconds.
class Ways {
 public:
  virtual ~Ways() = default;

  virtual double now() = 0;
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
  Race(Ways& ways, double& funds) : ways_(&ways), funds_(&funds) {}

  /// Does one product. A stretch is a run of products in which the matrix cannot change, and has a
  /// number of its own. Outside any, `stretch` is zero and no copy is used.
  void run(std::uint64_t stretch);

  /// For a new pattern, or none. Debts stay in the funds, but savings lapse.
  void restart();

  Way leader() const;
  bool has_tried_any() const { return runners_[unplanned].tried; }

 private:
  static constexpr int laps = 4;
  static constexpr std::int64_t first_review = 8;

  struct Runner {
    bool tried = false, ready = false;
    int laps_owed = 0, laps_run = 0;
    std::array<double, laps> latest{never, never, never, never};
    double seconds = never;        ///< The least of the latest laps, since noise only adds.
    std::uint64_t current_in = 0;  ///< The stretch in which a copy was last compared.
  };

  void count(std::uint64_t stretch);
  void review(std::uint64_t stretch);
  void try_another_way(std::uint64_t stretch);
  Way choose(std::uint64_t stretch);
  bool is_worth_renewing(double saving) const;
  void earn(double seconds);

  template <class Work>
  double timed(Work work);

  Ways* ways_;
  double* funds_;
  double earned_ = 0;
  std::array<Runner, all_ways.size()> runners_{Runner{true, true, laps}};
  std::int64_t products_ = 0, next_review_ = first_review, next_timing_ = 4 * first_review;
  std::uint64_t stretch_ = 0;
  std::int64_t in_this_stretch_ = 0, in_last_stretch_ = 0;
  double upkeep_ = 0;  ///< What renewing a copy is thought to take.
};

}  // namespace rowfold::petsc
