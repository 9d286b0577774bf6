// What a PETSc file's numbers tell of their own type, which the file does not name. Read as the
// wrong type, they show coincidences that chance would hardly bring about.
#pragma once

#include <rowfold/detail/io/file_matrix.hpp>

#include <cstddef>
#include <vector>

namespace rowfold::detail {

/// Whether each of these doubles seems to be two floats.
bool seem_single(const std::vector<double>& values);

/// Whether each pair of these doubles seems to be one number of quadruple precision.
bool seem_quadruple(const std::vector<double>& values);

/// How orderly the matrix is if each entry takes `width` of its values, as far as they go: the
/// bits of luck that would give it a largest diagonal, a symmetry, or no imaginary parts.
double orderliness(const FileMatrix& matrix, std::size_t width);

}  // namespace rowfold::detail
