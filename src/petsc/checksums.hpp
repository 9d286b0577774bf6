// Checksums of every byte of a matrix, taken where it lies.
#pragma once

#include "rows.hpp"

#include <cstdint>
#include <vector>

namespace rowfold::petsc {

struct Digest {
  std::uint64_t pattern = 0, values = 0;

  KOKKOS_FUNCTION void merge(const Digest& other) {
    pattern += other.pattern;
    values += other.values;
  }
};

/// On a GPU it waits once for all of them.
std::vector<Digest> digests_of(const std::vector<Rows>& matrices, Place place);

}  // namespace rowfold::petsc
