// A sequential matrix as the plug-in hands it to a plan.
#pragma once

#include "arrays.hpp"

#include <rowfold/csr.hpp>

#include <cstdint>
#include <vector>

namespace rowfold::petsc {

using Indices = Borrowed<const PetscInt*>;
using Values = Borrowed<const PetscScalar*>;

using Rows = Csr<Indices, Indices, Values>;

/// Where a matrix's products run.
enum class Place : std::uint8_t {
  host,
  gpu,
  /// On a factor, a matrix in the making, an unknown type, or a GPU that Kokkos was not built for.
  out_of_reach
};

Place place_of(Mat A);

/// Of BAIJ, they are the rows and columns of blocks. On a GPU, the offsets of a matrix of mostly
/// empty rows may be those of its filled rows alone.
Rows rows_of(Mat A, Place place);

/// They lie on the host, wherever the values do.
std::vector<PetscInt> offsets_of(Mat A);

/// On this rank, of a parallel matrix too.
double entries_of(Mat A);

}  // namespace rowfold::petsc
