#include <rowfold/multigrid.hpp>

#include "grids.hpp"
#include "support/events.hpp"
#include "support/instances.hpp"
#include "support/throws.hpp"
#include "support/views.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace rowfold::test {
namespace {

using testing::IsEmpty;

template <class Scalar = double>
struct OnDevice {
  std::vector<DeviceMatrix<Scalar>> A, P, R;
  Multigrid<Exec, DeviceMatrix<Scalar>> cycle;

  explicit OnDevice(const Levels& levels, const MultigridOptions& options = {})
      : A(upload_all(levels.A)), P(upload_all(levels.P)), R(upload_all(levels.R)) {
    cycle = R.empty() ? Multigrid(Exec(), A, P, options) : Multigrid(Exec(), A, P, R, options);
  }

  static std::vector<DeviceMatrix<Scalar>> upload_all(const std::vector<Matrix>& matrices) {
    std::vector<DeviceMatrix<Scalar>> all;
    all.reserve(matrices.size());
    for (const Matrix& matrix : matrices) all.push_back(upload<Scalar>(matrix));
    return all;
  }

  Vector operator()(const Vector& b) const {
    const auto x = upload<Scalar>(Vector(b.size(), std::numeric_limits<double>::quiet_NaN()));
    cycle.apply(Exec(), upload<Scalar>(b), x);
    return download(x);
  }
};

Vector noise(const Matrix& A, Field field = Field::real) {
  return Draw(field).numbers(A.rows);
}

MultigridOptions in_single_precision(bool single = true) {
  MultigridOptions options;
  options.single_precision = single;
  return options;
}

MultigridOptions with_bounds(MultigridOptions options = {}) {
  options.bounds = {{0.25, 2.1}, {0.3, 2.4}};
  return options;
}

int iterations(const Levels& levels, const MultigridOptions& options, const Vector& solution) {
  const OnDevice cycle(levels, options);
  return test::iterations(levels.A[0], std::cref(cycle), times(levels.A[0], solution));
}

TEST(Multigrid, GivesTheCycleThatIsAskedFor) {
  Levels levels = coarsened(diffusion(16), 3);
  const Vector b = noise(levels.A[0]);
  for (const bool own_restriction : {false, true}) {
    for (const Matrix& P : own_restriction ? levels.P : std::vector<Matrix>()) {
      levels.R.push_back(scaled(adjoint(P), [](auto i, auto j) { return 1 + (i + j) % 3 * 0.1; }));
    }
    for (const Smoothing smoothing : {Smoothing::chebyshev, Smoothing::jacobi}) {
      for (const int degree : {1, 2, 3}) {
        const MultigridOptions options = with_bounds({false, smoothing, degree});
        const Vector wanted = reference_cycle(levels, options, b);
        EXPECT_LT(distance(OnDevice(levels, options)(b), wanted), 1e-13);
        EXPECT_LT(distance(OnDevice<float>(levels, options)(b), wanted), 1e-4);
        const long double error =
            distance(OnDevice(levels, with_bounds({true, smoothing, degree}))(b), wanted);
        EXPECT_THAT(error, testing::AllOf(testing::Gt(1e-9), testing::Lt(1e-4)));
      }
    }
  }
}

TEST(Multigrid, RestrictsByTheConjugateTranspose) {
  Levels levels = coarsened(diffusion(16), 3);
  const auto turned = [](auto i, auto j) { return std::polar(1.0L, 0.3L * (i - j)); };
  for (auto* matrices : {&levels.A, &levels.P}) {
    for (Matrix& matrix : *matrices) matrix = scaled(matrix, turned);
  }
  const Vector b = noise(levels.A[0], Field::complex);
  using Complex = Kokkos::complex<double>;
  EXPECT_LT(distance(OnDevice<Complex>(levels, with_bounds())(b),
                     reference_cycle(levels, with_bounds(), b)),
            1e-13);
  const OnDevice<Complex> estimated(levels);
  EXPECT_LE(test::iterations(levels.A[0], std::cref(estimated), b), 11);
}

TEST(Multigrid, ConvergesAlikeOnEveryGridWithEstimatedBounds) {
  for (const auto& [side, count] : {std::pair(16, 3), {64, 5}}) {
    const Levels levels = coarsened(diffusion(side), count);
    const int chebyshev = iterations(levels, {}, noise(levels.A[0]));
    EXPECT_LE(chebyshev, 11);
    EXPECT_LE(iterations(levels, in_single_precision(), noise(levels.A[0])), chebyshev + 1);
    EXPECT_LE(iterations(levels, {false, Smoothing::jacobi}, noise(levels.A[0])), 11);
  }
}

/// Each cell has three unknowns, all coupled by `coupling`.
Matrix in_threes(const Matrix& A, long double coupling) {
  Matrix blocks{0, 3 * A.cols};
  for (std::int64_t row = 0; row < 3 * A.rows; ++row, ++blocks.rows) {
    for (std::int64_t k = 3 * A.row_map[row / 3]; k < 3 * A.row_map[row / 3 + 1]; ++k) {
      blocks.entries.push_back(3 * A.entries[k / 3] + k % 3);
      blocks.values.push_back(A.values[k / 3] * (k % 3 == row % 3 ? 1 : coupling));
    }
    blocks.row_map.push_back(static_cast<std::int64_t>(blocks.entries.size()));
  }
  return blocks;
}

// As in elasticity, the eigenvalues of D^-1 * A go well beyond two, here to 3.8.
TEST(Multigrid, EstimatesTheTopOfASystemsSpectrum) {
  const Levels levels = coarsened(in_threes(diffusion(32), 0.45L), 4, 3);
  EXPECT_LE(iterations(levels, {}, noise(levels.A[0])), 18);
}

struct InBlocks : DeviceMatrix<double> {
  int blockDim() const { return 3; }
};

TEST(Multigrid, TakesMatricesOfBlocks) {
  const Levels cells = coarsened(diffusion(16), 3);
  const std::vector<long double> block{1, 0.1, 0.2, -0.1, 1, 0.3, 0, 0.2, 1};
  Levels spelled_out;
  std::vector<InBlocks> A, P;
  const auto add = [&](const Matrix& matrix, auto& to_scalars, auto& to_blocks) {
    to_scalars.push_back(
        scaled(in_threes(matrix, 1), [&](auto i, auto j) { return block[i % 3 * 3 + j % 3]; }));
    Matrix blocks = matrix;
    blocks.values.clear();
    for (const Number& value : matrix.values) {
      for (const long double factor : block) blocks.values.push_back(value * factor);
    }
    to_blocks.push_back({upload<double>(blocks)});
  };
  for (const Matrix& matrix : cells.A) add(matrix, spelled_out.A, A);
  for (const Matrix& matrix : cells.P) add(matrix, spelled_out.P, P);
  const Vector b = noise(spelled_out.A[0]);
  const auto x = upload<double>(b);
  Multigrid(Exec(), A, P, with_bounds()).apply(Exec(), x, x);
  EXPECT_LT(distance(download(x), reference_cycle(spelled_out, with_bounds(), b)), 1e-13);
}

TEST(Multigrid, SolvesASingularSystem) {
  for (const int count : {1, 3, 5}) {  // With five levels, the last is one number, and only noise.
    const Levels levels = coarsened(diffusion(16, Boundary::free), count);
    for (const bool single : {false, true}) {
      EXPECT_LE(iterations(levels, in_single_precision(single), noise(levels.A[0])), count > 1 ? 11
                                                                                     : single  ? 3
                                                                                               : 1)
          << count << " levels";
    }
  }
}

TEST(Multigrid, SolvesOneLevelDirectlyWhateverItsDiagonal) {
  const Matrix A = sparse({{0, 2, 0, 1}, {0, 0, 3, 0}, {-1, 0, 0, 5}, {4, 1, 0, 0}});
  const Vector b{1, 2, 3, 4};
  EXPECT_LT(distance(times(A, OnDevice({{A}, {}})(b)), b), 1e-15);
  EXPECT_THAT(OnDevice({{Matrix()}, {}})({}), IsEmpty());
}

TEST(Multigrid, ScalesWhatFloatCannotHold) {
  const Levels plain = coarsened(diffusion(16), 3);
  // Each unknown of each level is in a unit of its own.
  const auto unit = [](std::size_t level, std::int64_t i) {
    return std::pow(10.0L, (7 * i + 5 * static_cast<std::int64_t>(level)) % 121 - 60);
  };
  Levels levels = plain;
  for (std::size_t l = 0; l < levels.A.size(); ++l) {
    levels.A[l] = scaled(plain.A[l], [&](auto i, auto j) { return unit(l, i) * unit(l, j); });
    if (l == levels.P.size()) break;
    levels.P[l] = scaled(plain.P[l], [&](auto i, auto j) { return unit(l + 1, j) / unit(l, i); });
  }
  for (const bool estimates : {false, true}) {  // An estimate depends a little on the units.
    const MultigridOptions options = estimates ? MultigridOptions() : with_bounds();
    const Vector wanted = OnDevice(plain, options)(noise(plain.A[0]));
    const OnDevice cycle(levels, {true, options.smoothing, options.degree, options.bounds});
    for (const long double size : {1e-200L, 1.0L, 1e200L}) {
      Vector b = noise(plain.A[0]);
      for (std::int64_t i = 0; i < plain.A[0].rows; ++i) b[i] *= unit(0, i) * size;
      Vector x = cycle(b);
      for (std::int64_t i = 0; i < plain.A[0].rows; ++i) x[i] *= unit(0, i) / size;
      EXPECT_LT(distance(x, wanted), estimates ? 0.03 : 1e-5) << static_cast<double>(size);
    }
    EXPECT_EQ(norm(cycle(Vector(wanted.size()))), 0);
  }
}

TEST(Multigrid, TakesSeveralVectorsInAnyLayout) {
  const Levels levels = coarsened(diffusion(16), 3);
  const Vector numbers = Draw(Field::real).numbers(2 * levels.A[0].rows);
  for (const bool single : {false, true}) {
    const OnDevice device(levels, in_single_precision(single));
    const auto b = upload<double>(numbers), x = upload<double>(numbers);
    using Pairs = Kokkos::View<double**, Kokkos::LayoutRight>;
    device.cycle.apply(Exec(), Pairs(b.data(), b.size() / 2, 2), Pairs(x.data(), x.size() / 2, 2));
    const auto column = [](const Vector& all, std::size_t j) {
      Vector one;
      for (; j < all.size(); j += 2) one.push_back(all[j]);
      return one;
    };
    for (const std::size_t j : {0, 1})
      EXPECT_LT(distance(column(download(x), j), device(column(numbers, j))),
                single ? 1e-5 : 1e-14);
  }
}

TEST(Multigrid, KeepsItsCopiesUntilItIsRefreshed) {
  const Levels old = coarsened(diffusion(16), 3);
  Levels changed =
      coarsened(scaled(old.A[0], [](auto i, auto j) { return i == j ? 3e60 : 2e60; }), 3);
  const Vector b = noise(old.A[0]);
  for (const bool single : {false, true}) {
    const double tolerance = single ? 1e-5 : 1e-13;
    OnDevice device(old, in_single_precision(single));
    const Vector before = device(b);
    const auto overwrite = [&](const Levels& levels) {
      for (std::size_t l = 0; l < levels.A.size(); ++l) {
        Kokkos::deep_copy(device.A[l].values, upload<double>(levels.A[l].values));
        Kokkos::deep_copy(device.A[l].graph.entries, upload<int>(levels.A[l].entries));
      }
    };
    overwrite(changed);
    EXPECT_LT(distance(device(b), before), tolerance);
    device.cycle.refresh_values(Exec());
    EXPECT_LT(distance(device(b), OnDevice(changed)(b)), tolerance);

    changed.A[0].entries[1] = 5;  // Even a new pattern is noticed.
    overwrite(changed);
    device.cycle.refresh_values(Exec());
    const Vector after = device(b);
    EXPECT_LT(distance(after, OnDevice(changed)(b)), tolerance);
    changed.A[0].entries[1] = 1;

    Kokkos::deep_copy(device.A[1].values, 0);
    EXPECT_TRUE(
        throws<std::runtime_error>("level 1", [&] { device.cycle.refresh_values(Exec()); }));
    EXPECT_LT(distance(device(b), after), tolerance);
  }
}

TEST(Multigrid, NeitherAllocatesNorWaits) {
  const Levels levels = coarsened(diffusion(64), 4);
  const auto b = upload<double>(noise(levels.A[0])), x = upload<double>(noise(levels.A[0]));
  for (const bool single : {false, true}) {
    OnDevice device(levels, in_single_precision(single));
    for (int refreshes = 0; refreshes < 2; ++refreshes, device.cycle.refresh_values(Exec())) {
      const Events events = record([&] { device.cycle.apply(Exec(), b, x); });
      EXPECT_THAT(events.kernels, testing::Contains("rowfold::step_from_zero").Times(3));
      EXPECT_THAT(events.allocations, IsEmpty());
      EXPECT_THAT(events.fences, IsEmpty());
      EXPECT_EQ(events.deep_copies, 0);
    }
    if (const auto other = another_instance()) {
      EXPECT_THAT(record([&] { device.cycle.apply(*other, b, x); }).fences,
                  testing::Contains("rowfold::change_of_instance"));
      other->fence();
    }
  }
}

TEST(Multigrid, KeepsLessMemoryInSinglePrecision) {
  const Levels levels = coarsened(diffusion(64), 4);
  const std::size_t single = OnDevice(levels, in_single_precision()).cycle.extra_bytes();
  EXPECT_GT(single, 8 * levels.A[0].values.size());
  EXPECT_LT(single, OnDevice(levels).cycle.extra_bytes());
}

TEST(Multigrid, NamesTheLevelThatIsWrong) {
  const auto refuses = [](const std::string& words, auto spoil) {
    Levels levels = coarsened(diffusion(8), 3);
    spoil(levels);
    EXPECT_TRUE(throws<std::runtime_error>(words, [&] { const OnDevice device(levels); }));
  };
  refuses("at least one level", [](Levels& levels) { levels = {}; });
  refuses("need 2 matrices P between them, but 1", [](Levels& levels) { levels.P.pop_back(); });
  refuses("level 1: A is 16 x 17", [](Levels& levels) { ++levels.A[1].cols; });
  refuses("level 1: P is 4 x 16, but must be 16 x 4",
          [](Levels& levels) { levels.P[1] = adjoint(levels.P[1]); });
  refuses("level 0: R is 64 x 16", [](Levels& levels) { levels.R = levels.P; });
  refuses("column 99, but P (level 1) has 4", [](Levels& levels) { levels.P[1].entries[3] = 99; });
  refuses("level 1: A has a zero on its diagonal, in row 0",
          [](Levels& levels) { levels.A[1].values[0] = 0; });
  refuses("level 2: A has a NaN or an infinity in row 0",
          [](Levels& levels) { levels.A[2].values[1] = std::numeric_limits<double>::infinity(); });
  refuses("level 1: the coarsest level has 2304 rows, but at most 2048",
          [](Levels& levels) { levels = coarsened(diffusion(96), 2); });
}

TEST(Multigrid, RefusesBadOptionsAndVectors) {
  const Levels levels = coarsened(diffusion(8), 3);
  const auto refuses = [&](const std::string& words, const MultigridOptions& options) {
    EXPECT_TRUE(throws<std::invalid_argument>(words, [&] { OnDevice(levels, options)({}); }));
  };
  refuses("degree", {false, Smoothing::jacobi, 0});
  refuses("2 levels are smoothed", {false, Smoothing::chebyshev, 2, {{1, 2}}});
  refuses("level 1: the bounds", {false, Smoothing::chebyshev, 2, {{1, 2}, {2, 1}}});

  const OnDevice device(levels);
  EXPECT_TRUE(throws<std::runtime_error>("level 0's 64 rows", [&] { device(Vector(63)); }));
  const Kokkos::View<double*> all("all", 65);
  EXPECT_TRUE(throws<std::runtime_error>("b and x overlap", [&] {
    device.cycle.apply(Exec(), Kokkos::subview(all, std::pair(0, 64)),
                       Kokkos::subview(all, std::pair(1, 65)));
  }));
  EXPECT_TRUE(throws<std::runtime_error>("this cycle is empty", [&] {
    Multigrid<Exec, DeviceMatrix<double>>().apply(Exec(), all, all);
  }));
}

}  // namespace
}  // namespace rowfold::test
