// A multigrid hierarchy that another program has set up. pyamg_levels.py writes its folder.
#pragma once

#include <rowfold/csr.hpp>

#include "tools/support/load.hpp"
#include "tools/support/upload.hpp"

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace rowfold::frameworks {

using Exec = Kokkos::DefaultExecutionSpace;
template <class T>
using Numbers = Kokkos::View<T*, Exec::device_type>;
using Vector = Numbers<double>;
using Matrix = Csr<Numbers<int>, Numbers<int>, Vector>;

struct Level {
  /// P brings a correction from the next level, and R takes a residual there.
  Matrix A, P, R;
  Vector inverse_diagonal;
  /// The largest eigenvalue of D^-1 * A.
  double lambda_max;
};

struct Hierarchy {
  detail::FileMatrix finest;
  std::vector<Level> levels;
  Matrix coarsest_inverse;
};

inline Vector inverse_diagonal_of(const detail::FileMatrix& A) {
  std::vector<double> inverse(A.rows);
  for (std::int64_t row = 0; row < A.rows; ++row) {
    for (std::int64_t k = A.row_map[row]; k < A.row_map[row + 1]; ++k) {
      if (A.entries[k] == row && A.values[k] != 0) inverse[row] = 1 / A.values[k];
    }
  }
  return tools::upload<double>(inverse.data(), inverse.size());
}

inline Hierarchy read_hierarchy(const std::string& folder) {
  const auto read = [&](const std::string& name) {
    detail::FileMatrix matrix = tools::load(folder + "/" + name + ".npz", false);
    tools::require_int_offsets(matrix);
    return matrix;
  };
  Hierarchy hierarchy{read("A0"), {}, tools::upload<double>(read("inverse"))};
  std::ifstream eigenvalues(folder + "/eigenvalues.txt");
  for (double lambda_max = 0; eigenvalues >> lambda_max;) {
    const std::string number = std::to_string(hierarchy.levels.size());
    const detail::FileMatrix A = read("A" + number);
    hierarchy.levels.push_back({tools::upload<double>(A), tools::upload<double>(read("P" + number)),
                                tools::upload<double>(read("R" + number)), inverse_diagonal_of(A),
                                lambda_max});
  }
  if (hierarchy.levels.empty())
    throw std::runtime_error(folder + "/eigenvalues.txt lists no level");
  return hierarchy;
}

}  // namespace rowfold::frameworks
