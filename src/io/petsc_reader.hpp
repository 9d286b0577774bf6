// The reader of PETSc's binary matrices.
#pragma once

#include "input.hpp"
#include "reading.hpp"

namespace rowfold::detail {

bool is_petsc(Input& input);

/// Gives the first matrix among the file's objects, or else the first vector, as one column.
FileMatrix read_petsc(Input& input, const Reading& reading);

/// Mirrors an upper triangle if `reading` asks for that, and refuses one if it says nothing.
void complete_triangle(FileMatrix& matrix, const Reading& reading);

}  // namespace rowfold::detail
