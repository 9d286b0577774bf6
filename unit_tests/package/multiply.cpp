// Prints a product. A plan needs rowfold's compiled library as well as its headers.
#include <rowfold/spmv.hpp>

#include <iostream>

static_assert(ROWFOLD_VERSION >= 200);

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  using Indices = Kokkos::View<int*, Kokkos::HostSpace>;
  using Numbers = Kokkos::View<double*, Kokkos::HostSpace>;
  int row_map[] = {0, 2, 3}, columns[] = {0, 2, 1};
  double values[] = {1, 2, 3}, x[] = {1, 10, 100}, y[2] = {};

  const Kokkos::DefaultHostExecutionSpace exec;
  const rowfold::Plan plan(
      exec, rowfold::csr(2, 3, Indices(row_map, 3), Indices(columns, 3), Numbers(values, 3)));
  plan.apply(exec, "N", 1.0, Numbers(x, 3), 0.0, Numbers(y, 2));
  exec.fence();
  std::cout << y[0] << ' ' << y[1] << '\n';
}
