// The families of patterns behind the specs. The parser has checked each argument's own range.
#pragma once

#include "tools/generators/generators.hpp"

#include <vector>

namespace rowfold::generators {

Pattern uniform(int rows, int cols, int per_row, double empty_share, int seed);
Pattern power_law(int rows, int cols, int per_row, double exponent, int seed);
Pattern rmat(int scale, int per_row, int seed);

/// Of 5, 7 or 27 points.
Pattern stencil(int points, int side);
Pattern ragged_fem(int side, int unknowns, double keep, int seed);

// Values for the patterns above. A node inside the grid has that many neighbours.
std::vector<double> laplace_values(const Pattern& stencil, int neighbours);
std::vector<double> diffusion_values(const Pattern& stencil, int neighbours, int seed);
std::vector<double> symmetric_values(const Pattern& pattern, int seed);

Pattern band(int rows, int width);
Pattern wheel(int rows);
Pattern dense_block(int rows, int block);

}  // namespace rowfold::generators
