// Patterns that couple the nodes of a regular grid to their neighbours.
#include "tools/generators/build.hpp"
#include "tools/generators/families.hpp"
#include "tools/generators/random.hpp"

#include <algorithm>
#include <cstdlib>

namespace rowfold::generators {
namespace {

enum class Reach { faces, faces_edges_and_corners };

struct Grid {
  int side;
  int depth;
  Reach reach;

  /// Visits the node itself and its neighbours, in rising order.
  template <class Visit>
  void for_each_neighbour(int node, const Visit& visit) const {
    const int x = node % side;
    const int y = node / side % side;
    const int z = node / side / side;
    for (int k = std::max(z - 1, 0); k <= std::min(z + 1, depth - 1); ++k) {
      for (int j = std::max(y - 1, 0); j <= std::min(y + 1, side - 1); ++j) {
        for (int i = std::max(x - 1, 0); i <= std::min(x + 1, side - 1); ++i) {
          const int steps = std::abs(i - x) + std::abs(j - y) + std::abs(k - z);
          if (steps <= 1 || reach != Reach::faces) visit((k * side + j) * side + i);
        }
      }
    }
  }
};

/// Each pair of neighbours that are coupled(node, other) gets a dense block of unknowns.
template <class Coupled>
Pattern couple(const Grid& grid, int unknowns, const Coupled& coupled) {
  const int rows = checked_count(1.0 * grid.side * grid.side * grid.depth * unknowns, "rows");
  const auto for_each_column = [&](int row, const auto& visit) {
    const int node = row / unknowns;
    grid.for_each_neighbour(node, [&](int other) {
      if (!coupled(node, other)) return;
      for (int u = 0; u < unknowns; ++u) visit(other * unknowns + u);
    });
  };
  const auto length = [&](int row) {
    int count = 0;
    for_each_column(row, [&](int) { ++count; });
    return count;
  };
  return build(rows, rows, length, [&](int row, int* next, int*) {
    for_each_column(row, [&](int col) { *next++ = col; });
  });
}

}  // namespace

Pattern stencil(int points, int side) {
  const Reach reach = points == 27 ? Reach::faces_edges_and_corners : Reach::faces;
  return couple({side, points == 5 ? 1 : side, reach}, 1, [](int, int) { return true; });
}

Pattern ragged_fem(int side, int unknowns, double keep, int seed) {
  return couple({side, side, Reach::faces_edges_and_corners}, unknowns, [=](int node, int other) {
    return node == other || for_edge(seed, node, other).fraction() < keep;
  });
}

}  // namespace rowfold::generators
