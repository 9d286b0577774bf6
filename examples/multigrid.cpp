// Conjugate gradients for Poisson's equation, with a geometric multigrid cycle in single precision.
#include <rowfold/multigrid.hpp>

#include "grid.hpp"

#include <cmath>
#include <iostream>
#include <vector>

// Bilinear interpolation. Coarse node i lies on fine node 2 * i + 1.
Matrix prolongator(int fine_side) {
  const auto weight = [](int fine) { return fine % 2 == 1 ? 1.0 : 0.5; };
  return grid_matrix(fine_side, fine_side / 2, [&](int i, int j, const auto& add) {
    for (int near_i = (i + 1) / 2 - 1; near_i <= i / 2; ++near_i) {
      for (int near_j = (j + 1) / 2 - 1; near_j <= j / 2; ++near_j) {
        add(near_i, near_j, weight(i) * weight(j));
      }
    }
  });
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Exec exec;
  std::vector<Matrix> A{laplacian(255)}, P;
  for (int side = 255; side > 15; side /= 2) {
    P.push_back(prolongator(side));
    A.push_back(laplacian(side / 2));
  }

  rowfold::MultigridOptions options;
  options.single_precision = true;  // Only within the cycle: the solver stays in double.
  const rowfold::Multigrid cycle(exec, A, P, options);
  const Plan plan(exec, A[0]);

  const Vector b("b", A[0].numRows()), x("x", b.size()), residual("residual", b.size());
  Kokkos::deep_copy(b, 1.0);
  const auto precondition = [&](const Vector& r, const Vector& z) { cycle.apply(exec, r, z); };
  const int iterations = conjugate_gradients(plan, precondition, b, x);

  plan.residual(exec, b, x, residual);
  const double relative = std::sqrt(dot(residual, residual) / dot(b, b));
  std::cout << iterations << " iterations, relative residual " << relative << '\n';
  return iterations < 20 && relative < 1e-9 ? 0 : 1;
}
