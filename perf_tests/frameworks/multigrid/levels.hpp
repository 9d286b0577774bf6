// A multigrid hierarchy that another program has set up. pyamg_levels.py writes its folder.
#pragma once

#include <rowfold/csr.hpp>
#include <rowfold/multigrid_options.hpp>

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

struct Hierarchy {
  detail::FileMatrix finest;
  std::vector<Matrix> A, P, R;
  /// Of D^-1 * A, on each level but the coarsest.
  std::vector<EigenvalueBounds> bounds;
  /// rowfold's cycle works these out for itself.
  std::vector<Vector> inverse_diagonals;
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
  const auto upload = [&](const char* letter, std::size_t level) {
    return tools::upload<double>(read(letter + std::to_string(level)));
  };
  Hierarchy hierarchy{read("A0"), {}, {}, {}, {}, {}, tools::upload<double>(read("inverse"))};
  std::ifstream eigenvalues(folder + "/eigenvalues.txt");
  std::size_t level = 0;
  for (double lambda_max = 0; eigenvalues >> lambda_max; ++level) {
    const detail::FileMatrix A = level == 0 ? hierarchy.finest : read("A" + std::to_string(level));
    hierarchy.A.push_back(tools::upload<double>(A));
    hierarchy.P.push_back(upload("P", level));
    hierarchy.R.push_back(upload("R", level));
    hierarchy.bounds.push_back({lambda_max / 30, 1.1 * lambda_max});
    hierarchy.inverse_diagonals.push_back(inverse_diagonal_of(A));
  }
  if (level == 0) throw std::runtime_error(folder + "/eigenvalues.txt lists no level");
  hierarchy.A.push_back(upload("A", level));
  return hierarchy;
}

}  // namespace rowfold::frameworks
