// The positive definite matrices that the solves are timed on.
#pragma once

#include <rowfold/detail/io/file_matrix.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace rowfold::frameworks {

constexpr double tolerance = 1e-8;

struct System {
  detail::FileMatrix A;
  int unknowns_per_node = 1;
  /// For elasticity: the motions that strain nothing, each of length 1 and orthogonal to the
  /// others.
  std::vector<std::vector<double>> rigid_motions;
};

/// "diffusion:SIDE", "elasticity:SIDE" or a file. SIDE counts the nodes along an edge of a cube.
/// A file is of elasticity if its nodes' coordinates lie beside it, with the ending ".xyz".
System make_system(const std::string& name);

/// A number from -1 to 1 that looks random.
double noise(std::uint64_t stream, std::uint64_t index);

/// A times a vector of noise from that stream.
std::vector<double> right_hand_side(const detail::FileMatrix& A, std::uint64_t stream);

/// |b - A x| / |b|, worked out without any solver's help.
double true_residual(const detail::FileMatrix& A, const std::vector<double>& b,
                     const std::vector<double>& x);

}  // namespace rowfold::frameworks
