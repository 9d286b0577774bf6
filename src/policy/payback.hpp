// When set-up pays, for a caller that does not know how many products it will ask for.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace rowfold::policy {

/// Work done now to shorten each later product. Both are in one unit of time, whichever it is.
struct Offer {
  double cost, saving;
};

/// The share of a product that set-up is taken to save, until it has been tried.
inline constexpr double hoped_saving = 0.5;

/// The products ahead must repay the cost. They are only a guess, so a caller that must never lose
/// also gives `funds`, the time that it could spare even if no product followed.
constexpr bool pays(Offer offer, std::int64_t products_ahead,
                    double funds = std::numeric_limits<double>::max()) {
  return offer.cost <= funds && offer.cost <= offer.saving * static_cast<double>(products_ahead);
}

/// The iterations still needed if the error goes on falling as it has. Solves tend to slow down,
/// so this errs low, and no plan is bought that will not repay. A few iterations vouch for few
/// more.
inline std::int64_t iterations_left(std::int64_t done, double first, double now, double goal) {
  if (now <= goal) return 0;
  if (!(now < first)) return done;
  const double multiple = std::log(goal / now) / std::log(now / first);
  return static_cast<std::int64_t>(static_cast<double>(done) * std::min(16.0, multiple));
}

}  // namespace rowfold::policy
