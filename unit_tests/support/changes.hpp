// Random changes to a matrix whose arrays keep their lengths.
#pragma once

#include "matrix.hpp"

#include <cstdint>

namespace rowfold::test {

/// The same rows in arrays with room for `positions`, from position `first` on. A product that
/// follows a column outside the rows crashes.
Matrix with_room(const Matrix& A, std::int64_t positions, std::int64_t first = 0);

inline constexpr int kinds_of_change = 9;

/// From a single column or offset to a wholly new pattern, with long rows or with no entries.
Matrix changed(Draw& draw, Matrix A, int kind);

}  // namespace rowfold::test
