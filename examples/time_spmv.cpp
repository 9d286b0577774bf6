// Times KokkosSparse::spmv on Matrix Market files, or else on a Laplacian. Nothing here names
// rowfold: build it twice, once with the CMake target rowfold::kokkos_kernels, and compare.
#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_IOUtils.hpp>
#include <KokkosSparse_spmv.hpp>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

using Device = Kokkos::DefaultExecutionSpace::device_type;
using Matrix = KokkosSparse::CrsMatrix<double, int, Device, void, int>;
using Vector = Kokkos::View<double*, Device>;
using Handle = KokkosSparse::SPMVHandle<Device, Matrix, Vector, Vector>;

// The seven-point stencil on a cube.
Matrix laplacian(int side) {
  const int rows = side * side * side;
  std::vector<int> offsets{0}, columns;
  std::vector<double> values;
  for (int row = 0; row < rows; ++row) {
    const auto add = [&](int column, double value) {
      columns.push_back(column);
      values.push_back(value);
    };
    for (const int step : {side * side, side, 1}) {
      if (row / step % side > 0) add(row - step, -1);
    }
    add(row, 6);
    for (const int step : {1, side, side * side}) {
      if (row / step % side < side - 1) add(row + step, -1);
    }
    offsets.push_back(static_cast<int>(columns.size()));
  }
  return {"A", rows, rows, offsets.back(), values.data(), offsets.data(), columns.data()};
}

// The median of several batches of at least 5 ms. The first call, which may set up, is not timed.
template <class Product>
double microseconds(const Product& product) {
  const auto time_batch = [&](int calls) {
    Kokkos::fence();
    const Kokkos::Timer timer;
    for (int call = 0; call < calls; ++call) product();
    Kokkos::fence();
    return timer.seconds();
  };
  product();
  int calls = 1;
  while (time_batch(calls) < 0.005) calls *= 2;
  std::vector<double> batches(9);
  for (double& seconds : batches) seconds = time_batch(calls);
  std::sort(batches.begin(), batches.end());
  return 1e6 * batches[batches.size() / 2] / calls;
}

void report(const char* name, const Matrix& A) {
  const Vector x("x", A.numCols()), y("y", A.numRows());
  Kokkos::deep_copy(x, 1.0);

  Handle native_handle(KokkosSparse::SPMV_NATIVE), default_handle;
  const double native =
      microseconds([&] { KokkosSparse::spmv(&native_handle, "N", 1.0, A, x, 0.0, y); });
  const double none = microseconds([&] { KokkosSparse::spmv("N", 1.0, A, x, 0.0, y); });
  const double handle =
      microseconds([&] { KokkosSparse::spmv(&default_handle, "N", 1.0, A, x, 0.0, y); });

  const auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), y);
  const double sum = std::accumulate(result.data(), result.data() + result.size(), 0.0);
  std::printf("%-32s %12.2f %12.2f %12.2f %14.8g\n", name, native, none, handle, sum);
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::printf("%-32s %12s %12s %12s %14s\n", "microseconds", "SPMV_NATIVE", "no handle", "handle",
              "sum of y");
  if (argc == 1) report("laplacian", laplacian(100));
  for (int i = 1; i < argc; ++i) {
    report(argv[i], KokkosSparse::Impl::read_kokkos_crst_matrix<Matrix>(argv[i]));
  }
}
