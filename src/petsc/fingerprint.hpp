// Numbers that change if anything does in the matrices that a cycle multiplies by.
#pragma once

#include "levels.hpp"

#include <cstdint>
#include <vector>

namespace rowfold::petsc {

struct Fingerprint {
  Fingerprint() = default;
  /// Throws OutOfMemory.
  explicit Fingerprint(const std::vector<Level>& levels);

  std::vector<std::uint64_t> pattern, values;
};

}  // namespace rowfold::petsc
