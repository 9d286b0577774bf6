// A matrix as the plug-in hands it to a plan.
#pragma once

#include "arrays.hpp"

#include <rowfold/csr.hpp>

namespace rowfold::petsc {

using Indices = Borrowed<const PetscInt*>;
using Values = Borrowed<const PetscScalar*>;

using Rows = Csr<Indices, Indices, Values>;

}  // namespace rowfold::petsc
