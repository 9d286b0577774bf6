// Newton's method for -laplace(u) + u^3 = 100, with a packed plan as a class member.
#include "grid.hpp"

#include <cmath>
#include <iostream>

class Newton {
 public:
  explicit Newton(int side)
      : area_(1.0 / ((side + 1) * (side + 1))),
        stiffness_(laplacian(side)),
        jacobian_(laplacian(side)) {
    rowfold::Options options;
    options.pack = true;  // The plan may copy the values into a faster layout.
    plan_ = Plan(Exec(), jacobian_, options);
  }

  // Improves u, and returns the norm of the residual that it had.
  double step(const Vector& u) {
    const Vector residual("residual", u.size()), change("change", u.size());
    rowfold::spmv("N", -1.0, stiffness_, u, 0.0, residual);
    const double area = area_;  // A device cannot read through `this`.
    const Matrix J = jacobian_;
    const auto linearise = KOKKOS_LAMBDA(int row) {
      residual(row) += area * (100 - u(row) * u(row) * u(row));
      J.values(J.graph.row_map(row)) = 4 + area * 3 * u(row) * u(row);
    };
    Kokkos::parallel_for(u.size(), linearise);
    plan_.refresh_values(Exec());  // What `pack` asks of you: the values have changed.

    const auto identity = [](const Vector& r, const Vector& z) { Kokkos::deep_copy(z, r); };
    conjugate_gradients(plan_, identity, residual, change);
    combine(1, change, 1, u);
    return std::sqrt(dot(residual, residual));
  }

 private:
  double area_;  // of a cell
  Matrix stiffness_;
  Matrix jacobian_;
  Plan plan_;
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int side = 100;
  const Vector u("u", side * side);
  Newton newton(side);
  for (int step = 0; step < 10; ++step) {
    const double residual = newton.step(u);
    std::cout << "step " << step << ": residual " << residual << '\n';
    if (residual < 1e-10) return 0;
  }
  std::cerr << "Newton's method did not converge\n";
  return 1;
}
