// A matrix and its vectors in the execution space's memory, with the right answer beside them.
#pragma once

#include "runner/problem.hpp"
#include "runner/settings.hpp"
#include "thin/operands.hpp"
#include "tools/generators/generators.hpp"

#include <rowfold/detail/matrix/statistics.hpp>

#include <cstdint>
#include <memory>
#include <optional>

namespace rowfold::bench {

/// Copied to the device once, and shared by all products on that matrix.
class DeviceMatrix {
 public:
  explicit DeviceMatrix(const generators::Matrix& matrix);

  /// A matrix's own values do not fill blocks.
  bool has_values_for(const Product& product) const;

  /// The rows, as a plan measures them.
  detail::Statistics statistics() const;

 private:
  friend class Operands;
  struct Arrays;
  std::shared_ptr<const Arrays> arrays_;
};

class Operands {
 public:
  /// Draws x, draws or copies the values, and computes the reference. Throws std::length_error if
  /// blocks take the matrix past 32-bit indices, and std::overflow_error if its own values are not
  /// finite, or so large that no result could be checked.
  Operands(const DeviceMatrix& matrix, const Product& product, Precision precision,
           Values values = Values::random);

  bool has_own_values() const { return values_ == Values::own; }

  const Problem& problem() const { return problem_; }

  /// Fills y with NaN, so that an entry that a contender reads or skips is wrong.
  void spoil_y() const;

  /// How many of y's entries are further from the reference than rounding explains.
  std::int64_t count_wrong() const;

 private:
  struct Arrays;
  Problem problem_;
  Values values_;
  std::shared_ptr<const Arrays> arrays_;
  std::optional<ThinOperands> thin_;  ///< For a thin product, in which C takes the place of y.
};

}  // namespace rowfold::bench
