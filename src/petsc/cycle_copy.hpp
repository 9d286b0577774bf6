// A PCMG's cycle on plans of rowfold's, which may copy its levels.
#pragma once

#include "ranks.hpp"

#include <petscksp.h>

#include <cstddef>
#include <memory>

namespace rowfold::petsc {

/// Every call but `bytes` is collective, and has the same outcome on every rank.
class CycleCopy {
 public:
  /// Of a PCMG that has no obstacle. `quickly` leaves out the forms that take long to build. Throws
  /// a Refusal.
  static std::unique_ptr<CycleCopy> of(PC pc, bool single_precision, bool quickly);

  virtual ~CycleCopy() = default;

  /// Compares the levels with their copies, and takes what is new. Throws a Refusal.
  virtual void renew() = 0;
  virtual void apply(Vec b, Vec x) = 0;
  virtual std::size_t bytes() const = 0;
};

}  // namespace rowfold::petsc
