#include "systems.hpp"

#include <rowfold/detail/matrix/digest.hpp>

#include "io/reading.hpp"
#include "tools/support/load.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <numeric>

namespace rowfold::frameworks {
namespace {

using Point = std::array<int, 3>;

struct Cube {
  int side;

  int nodes() const { return side * side * side; }
  Point point(int node) const { return {node % side, node / side % side, node / side / side}; }
  int node(const Point& at) const { return at[0] + side * (at[1] + side * at[2]); }
  bool holds(const Point& at) const {
    return std::all_of(at.begin(), at.end(), [&](int x) { return x >= 0 && x < side; });
  }

  /// It varies smoothly by a factor of 100, and by up to 30% more from one node to the next.
  double coefficient(const Point& at) const {
    double wave = 1;
    for (const int x : at) wave *= std::sin(7.0 * x / side);
    return std::pow(10, wave) * (1 + 0.3 * noise(0, node(at)));
  }
};

Point operator+(const Point& a, const Point& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

/// The point itself and its 26 neighbours, in the order of their nodes.
Point neighbour(int index) {
  return Cube{3}.point(index) + Point{-1, -1, -1};
}

void append(detail::FileMatrix& A, int column, double value) {
  A.entries.push_back(column);
  A.values.push_back(value);
}

void end_row(detail::FileMatrix& A) {
  A.row_map.push_back(A.nnz());
  A.cols = ++A.rows;
}

/// Finite volumes with seven points, and zero beyond the boundary.
System diffusion(const Cube& cube) {
  std::vector<double> coefficients(cube.nodes());
  for (int node = 0; node < cube.nodes(); ++node) {
    coefficients[node] = cube.coefficient(cube.point(node));
  }
  System system;
  for (int node = 0; node < cube.nodes(); ++node) {
    double outflow = 0;
    std::int64_t diagonal = 0;
    for (const int index : {4, 10, 12, 13, 14, 16, 22}) {
      const Point at = cube.point(node) + neighbour(index);
      const int other = cube.holds(at) ? cube.node(at) : node;
      const double conductance = 2 / (1 / coefficients[node] + 1 / coefficients[other]);
      if (index == 13) {
        diagonal = system.A.nnz();
      } else {
        outflow += conductance;
      }
      if (cube.holds(at)) append(system.A, other, -conductance);
    }
    system.A.values[diagonal] = outflow;
    end_row(system.A);
  }
  return system;
}

/// How force i at corner a of a unit cube depends on displacement j at corner b, for trilinear
/// elements of unit stiffness and a Poisson's ratio of 0.3.
double stiffness(const Point& a, int i, const Point& b, int j) {
  // The integral of a's derivative along axis p times b's along q.
  const auto integral = [&](int p, int q) {
    double product = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double slopes = (axis == p ? 2 * a[axis] - 1 : 1) * (axis == q ? 2 * b[axis] - 1 : 1);
      const int derivatives = (axis == p) + (axis == q);
      product *= derivatives > 0      ? slopes * derivatives / 2
                 : a[axis] == b[axis] ? 1.0 / 3
                                      : 1.0 / 6;
    }
    return product;
  };
  constexpr double lambda = 0.3 / (1.3 * 0.4), mu = 1 / 2.6;
  const double laplacian = i == j ? integral(0, 0) + integral(1, 1) + integral(2, 2) : 0;
  return lambda * integral(i, j) + mu * (integral(j, i) + laplacian);
}

/// `places` has three coordinates for each node.
std::vector<std::vector<double>> rigid_motions(const std::vector<double>& places) {
  std::vector motions(6, std::vector<double>(places.size()));
  for (std::size_t first = 0; first < places.size(); first += 3) {
    for (int axis = 0; axis < 3; ++axis) {
      const int next = (axis + 1) % 3;
      motions[axis][first + axis] = 1;
      motions[3 + axis][first + axis] = -places[first + next];
      motions[3 + axis][first + next] = places[first + axis];
    }
  }
  for (auto motion = motions.begin(); motion != motions.end(); ++motion) {
    const auto dot = [&](const std::vector<double>& other) {
      return std::inner_product(other.begin(), other.end(), motion->begin(), 0.0);
    };
    for (auto earlier = motions.begin(); earlier != motion; ++earlier) {
      const double share = dot(*earlier);
      for (std::size_t i = 0; i < places.size(); ++i) (*motion)[i] -= share * (*earlier)[i];
    }
    const double length = std::sqrt(dot(*motion));
    for (double& entry : *motion) entry /= length;
  }
  return motions;
}

System from_file(const std::string& name) {
  System system{tools::load(name, false), 1, {}};
  const auto path = std::filesystem::path(name).replace_extension(".xyz");
  std::ifstream file(path);
  if (!file) return system;
  const std::vector<double> places{std::istream_iterator<double>(file), {}};
  if (static_cast<std::int64_t>(places.size()) != system.A.rows)
    throw std::runtime_error(path.string() + ": it must hold a coordinate for each row");
  system.unknowns_per_node = 3;
  system.rigid_motions = rigid_motions(places);
  return system;
}

/// One more layer of elements joins the cube to a wall. An element is named by its last corner.
System elasticity(const Cube& cube) {
  const Cube unit{2};
  double element[8][3][8][3];
  for (int a = 0; a < 24; ++a) {
    for (int b = 0; b < 24; ++b) {
      element[a / 3][a % 3][b / 3][b % 3] =
          stiffness(unit.point(a / 3), a % 3, unit.point(b / 3), b % 3);
    }
  }
  std::vector<double> places;
  for (int node = 0; node < cube.nodes(); ++node) {
    for (const int coordinate : cube.point(node)) places.push_back(coordinate);
  }
  System system{{}, 3, rigid_motions(places)};
  for (int row = 0; row < 3 * cube.nodes(); ++row) {
    const Point here = cube.point(row / 3);
    double couplings[27][3] = {};
    for (int a = 0; a < 8; ++a) {
      const Point back = unit.point(7 - a), last = here + back;
      if (!cube.holds(last) || last[1] == 0 || last[2] == 0) continue;
      const double modulus = cube.coefficient(last);
      for (int b = 0; b < 8; ++b) {
        double* coupling = couplings[Cube{3}.node(back + unit.point(b))];
        for (int j = 0; j < 3; ++j) coupling[j] += modulus * element[a][row % 3][b][j];
      }
    }
    for (int index = 0; index < 27; ++index) {
      const Point at = here + neighbour(index);
      if (!cube.holds(at)) continue;
      for (int j = 0; j < 3; ++j) append(system.A, 3 * cube.node(at) + j, couplings[index][j]);
    }
    end_row(system.A);
  }
  return system;
}

std::vector<double> product(const detail::FileMatrix& A, const std::vector<double>& x) {
  std::vector<double> y(A.rows);
  for (std::int64_t row = 0; row < A.rows; ++row) {
    for (std::int64_t k = A.row_map[row]; k < A.row_map[row + 1]; ++k) {
      y[row] += A.values[k] * x[A.entries[k]];
    }
  }
  return y;
}

}  // namespace

System make_system(const std::string& name) {
  const std::string kind = name.substr(0, name.find(':'));
  if ((kind != "diffusion" && kind != "elasticity") || detail::names_a_file(name))
    return from_file(name);
  const Cube cube{std::stoi(name.substr(kind.size() + 1))};
  return kind == "diffusion" ? diffusion(cube) : elasticity(cube);
}

double noise(std::uint64_t stream, std::uint64_t index) {
  return static_cast<double>(detail::mix(stream, index)) * 0x1p-63 - 1;
}

std::vector<double> right_hand_side(const detail::FileMatrix& A, std::uint64_t stream) {
  std::vector<double> x(A.cols);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = noise(stream, i);
  return product(A, x);
}

double true_residual(const detail::FileMatrix& A, const std::vector<double>& b,
                     const std::vector<double>& x) {
  const std::vector<double> found = product(A, x);
  double distance = 0, size = 0;
  for (std::size_t i = 0; i < b.size(); ++i) {
    distance += (found[i] - b[i]) * (found[i] - b[i]);
    size += b[i] * b[i];
  }
  return std::sqrt(distance / size);
}

}  // namespace rowfold::frameworks
