// A product with a handle.
#include <rowfold/spmv.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  using Vector = Kokkos::View<double*>;
  const int n = 1000;
  const Kokkos::View<int*> row_map("row_map", n + 1), columns("columns", 2 * n);
  const Vector values("values", 2 * n), x("x", n), y("y", n);
  const auto average_the_neighbours = KOKKOS_LAMBDA(int row) {
    row_map(row + 1) = 2 * (row + 1);
    columns(2 * row) = (row + n - 1) % n;
    columns(2 * row + 1) = (row + 1) % n;
    values(2 * row) = values(2 * row + 1) = 0.5;
    x(row) = row;
  };
  Kokkos::parallel_for(n, average_the_neighbours);

  auto A = rowfold::csr(n, n, row_map, columns, values);  // or a KokkosSparse::CrsMatrix
  rowfold::SPMVHandle<Kokkos::DefaultExecutionSpace, decltype(A), Vector, Vector> handle;
  rowfold::spmv(&handle, "N", 1.0, A, x, 0.0, y);  // y = A * x

  std::cout << Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), y)(0) << '\n';  // 500
}
