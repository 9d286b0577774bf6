// Runs the manual's code. The members of this fixture are the names that a page may take as given.
#include <rowfold/spmv.hpp>

#include <gtest/gtest.h>

#include <initializer_list>
#include <vector>

class Manual : public testing::Test {
 protected:
  using Exec = Kokkos::DefaultExecutionSpace;
  using Device = Exec::device_type;
  using Indices = Kokkos::View<int*, Device>;
  using Vector = Kokkos::View<double*, Device>;
  using Matrix = rowfold::Csr<Indices, Indices, Vector>;

  template <class T>
  static Kokkos::View<T*, Device> view_of(std::initializer_list<T> numbers) {
    const Kokkos::View<T*, Device> view("numbers", numbers.size());
    Kokkos::deep_copy(view,
                      Kokkos::View<const T*, Kokkos::HostSpace>(numbers.begin(), numbers.size()));
    return view;
  }

  template <class View>
  static void expect(const View& view, const std::vector<double>& numbers) {
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
    EXPECT_EQ(std::vector<double>(host.data(), host.data() + host.size()), numbers);
  }

  Exec exec;
  const char* mode = "N";
  double alpha = 2, beta = 0.5, omega = 0.8;

  // Symmetric and positive definite.
  int rows = 3, cols = 3;
  Indices row_map = view_of({0, 2, 5, 7});
  Indices entries = view_of({0, 1, 0, 1, 2, 1, 2});
  Vector values = view_of<double>({4, -1, -1, 4, -1, -1, 4});
  Matrix A = rowfold::csr(rows, cols, row_map, entries, values);
  Matrix B = rowfold::csr(cols, 2, view_of({0, 1, 1, 2}), view_of({1, 0}), view_of<double>({1, 2}));
  Matrix P =
      rowfold::csr(3, 1, view_of({0, 1, 2, 3}), view_of({0, 0, 0}), view_of<double>({1, 1, 1}));
  Matrix coarse_A = rowfold::csr(1, 1, view_of({0, 1}), view_of({0}), view_of<double>({8}));
  Vector x = view_of<double>({1, 2, 3});
  Vector b = view_of<double>({3, 2, 3});
  Vector inverse_diagonal = view_of<double>({0.25, 0.25, 0.25});
  Vector y{"y", 3}, z{"z", 3}, r{"r", 3}, w{"w", 3}, x_next{"x_next", 3};

  rowfold::Options options;
  rowfold::Plan<Exec, Matrix> plan{exec, A};
  rowfold::SPMVHandle<Device, Matrix, Vector, Vector> handle;
};

// A * x is (2, 4, 10). These are macros, so that they see the names that a page declares.
#define AFTER_FROM_KOKKOS_KERNELS expect(y, {4, 8, 20});
// Six products, each with a beta of a half.
#define AFTER_API                    \
  expect(y, {7.875, 15.75, 39.375}); \
  EXPECT_EQ(decision.kernel, plan.decision().kernel);
#define AFTER_SOLVERS             \
  expect(r, {1, -2, -7});         \
  expect(w, {0.5, -1, -3.5});     \
  expect(x_next, {1.5, 1, -0.5}); \
  expect(y, {2, 4, 10});          \
  expect(on_device, {40});
#define AFTER_THIN_PRODUCT          \
  expect(C.values, {4, -2, -1, 8}); \
  expect(plan.product().values, {8, -2, -2, 8});
#define AFTER_LEVELS     \
  expect(y, {2, 4, 10}); \
  expect(z, {6, 12, 10});
// b is A times ones, which P spans.
#define AFTER_MULTIGRID                                                           \
  const auto found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), z); \
  for (const int i : {0, 1, 2}) EXPECT_NEAR(found(i), 1, 0.03);
#define AFTER_FILES         \
  expect(A.values, {4, 4}); \
  expect(B.values, {4, 4});

#include <pages.inc>
