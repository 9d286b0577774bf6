// Hierarchies on a square grid, and what a V-cycle over them should give, in long double.
#pragma once

#include "support/matrix.hpp"

#include <rowfold/multigrid_options.hpp>

#include <cstdint>
#include <functional>
#include <vector>

namespace rowfold::test {

struct Levels {
  std::vector<Matrix> A, P, R = {};
};

Vector times(const Matrix& A, const Vector& x);
long double norm(const Vector& x);
long double distance(const Vector& x, const Vector& y);
Matrix adjoint(const Matrix& A);

/// `A` with each entry times `factor(row, column)`.
Matrix scaled(Matrix A, const std::function<Number(std::int64_t, std::int64_t)>& factor);

enum class Boundary : std::uint8_t { fixed, free };

/// Five-point diffusion on `side` by `side` cells, with a coefficient that varies.
Matrix diffusion(std::int64_t side, Boundary boundary = Boundary::fixed);

/// Each level has half as many cells along a side, by linear interpolation and Galerkin's product.
/// Each cell has `unknowns` rows.
Levels coarsened(const Matrix& finest, int count, int unknowns = 1);

/// The coarsest level must be regular, and the options must have bounds.
Vector reference_cycle(const Levels& levels, const MultigridOptions& options, const Vector& b);

/// Of conjugate gradients to a true relative residual of 1e-10, or 100 if they do not get there.
int iterations(const Matrix& A, const std::function<Vector(const Vector&)>& precondition,
               const Vector& b);

}  // namespace rowfold::test
