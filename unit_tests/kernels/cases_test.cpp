// Small products on which other libraries have gone wrong, by every method.
#include <support/reference.hpp>
#include <support/throws.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <tuple>

namespace rowfold::test {
namespace {

constexpr long double not_a_number = std::numeric_limits<long double>::quiet_NaN();
constexpr long double infinity = std::numeric_limits<long double>::infinity();

class Cases : public testing::TestWithParam<std::tuple<Types, Method>> {
 protected:
  Vector product(const Matrix& matrix, const Call& call) const {
    return types.make(matrix, method)->apply(call);
  }

  const Types& types = std::get<0>(GetParam());
  const Method& method = std::get<1>(GetParam());
  const Matrix A = sparse({{1, 0, 2}, {0, 3, 0}});
  const Vector x{1, 2, 3};
};

class RealCases : public Cases {};
class ComplexCases : public Cases {};
class MixedCases : public Cases {};
class FloatCases : public Cases {};

TEST_P(RealCases, BetaOfZeroOverwrites) {
  EXPECT_EQ(product(A, {"N", 1, x, 0, Vector(2, not_a_number)}), (Vector{7, 6}));
  EXPECT_EQ(product(A, {"T", 1, {1, 2}, 0, Vector(3, not_a_number)}), (Vector{1, 6, 2}));
}

TEST_P(RealCases, AlphaOfZeroReadsNeitherANorX) {
  Matrix unreadable = A;
  unreadable.values.assign(3, not_a_number);
  EXPECT_EQ(product(unreadable, {"N", 0, Vector(3, not_a_number), 2, {1, 2}}), (Vector{2, 4}));
  EXPECT_EQ(product(unreadable, {"T", 0, Vector(2, not_a_number), 2, x}), (Vector{2, 4, 6}));
  EXPECT_EQ(product(unreadable, {"N", 0, x, 0, Vector(2, not_a_number)}), (Vector{0, 0}));
}

TEST_P(Cases, SizesAreCheckedBeforeAnyShortcut) {
  EXPECT_TRUE(throws<std::runtime_error>("x has 2 rows, but a 2 x 3 matrix needs 3", [&] {
    product(A, {"N", 0, {1, 2}, 1, {1, 2}});
  }));
}

TEST_P(ComplexCases, Conjugation) {
  const auto Z = types.make(sparse({{{1, 2}, {0, 3}}, {0, 2}}), method);
  const auto in_mode = [&](const char* mode) {
    return Z->apply({mode, 1, {1, {0, 1}}, 0, {9, 9}});
  };
  EXPECT_EQ(in_mode("N"), (Vector{{-2, 2}, {0, 2}}));
  EXPECT_EQ(in_mode("C"), (Vector{{4, -2}, {0, 2}}));
  EXPECT_EQ(in_mode("T"), (Vector{{1, 2}, {0, 5}}));
  EXPECT_EQ(in_mode("H"), (Vector{{1, -2}, {0, -1}}));
}

TEST_P(Cases, SpecialValuesOfAlphaAndBeta) {
  EXPECT_EQ(product(A, {"N", 1, x, -1, {10, 20}}), (Vector{-3, -14}));
  EXPECT_EQ(product(A, {"N", -1, x, 1, {10, 20}}), (Vector{3, 14}));
  EXPECT_EQ(product(A, {"T", -1, {1, 2}, -1, x}), (Vector{-2, -8, -5}));
}

TEST_P(Cases, BetaIsAppliedOnce) {
  EXPECT_EQ(product(A, {"N", 2, x, 3, {10, 20}}), (Vector{44, 72}));
}

TEST_P(MixedCases, SumsAreTakenInTheTypeOfY) {
  const Vector sum{1 + 0x1p-24L};
  EXPECT_EQ(product(sparse({{1, 0x1p-24L}}), {"N", 1, {1, 1}, 0, {9}}), sum);
  EXPECT_EQ(product(sparse({Vector{1}, Vector{0x1p-24L}}), {"T", 1, {1, 1}, 0, {9}}), sum);
}

TEST_P(Cases, NoAlignmentIsAssumed) {
  const Matrix diagonal = sparse({{1, 0, 0}, {0, 2, 0}, {0, 0, 3}});
  EXPECT_EQ(product(diagonal, {"N", 1, {1, 1, 1, 1, 2, 3}, 0, Vector(6, 9), 2}),
            (Vector{1, 2, 3, 1, 4, 9}));
}

TEST_P(Cases, Strides) {
  Call call{"N", 1, x, 0, {0, 0}};
  call.gap = 1;
  EXPECT_EQ(product(A, call), (Vector{7, 6}));
}

TEST_P(RealCases, NoColumns) {
  EXPECT_EQ(product(sparse({{}, {}}), {"N", 1, {}, 0, {5, not_a_number}}), (Vector{0, 0}));
}

TEST_P(Cases, NoEntries) {
  Matrix empty = sparse({{0, 0, 0}, {0, 0, 0}});
  EXPECT_EQ(product(empty, {"N", 1, x, 2, {1, 2}}), (Vector{2, 4}));
  empty.row_map.clear();
  EXPECT_EQ(product(empty, {"N", 1, x, 2, {1, 2}}), (Vector{2, 4}));
  EXPECT_EQ(product(empty, {"T", 1, {1, 2}, 2, x}), (Vector{2, 4, 6}));
}

// As in a default-constructed matrix.
TEST_P(Cases, NoRowsAndNoOffsets) {
  const Matrix empty{0, 3, {}, {}, {}};
  EXPECT_EQ(product(empty, {"T", 1, {}, 2, x}), (Vector{2, 4, 6}));
}

// Every array has its exact size, so a sanitizer sees a read past one.
TEST_P(Cases, NoReadPastTheEndOfAnArray) {
  const Matrix identity{5, 5, {0, 1, 2, 3, 4, 5}, {0, 1, 2, 3, 4}, Vector(5, 1)};
  const Vector five{1, 2, 3, 4, 5};
  for (const char* mode : {"N", "T"}) {
    EXPECT_EQ(product(identity, {mode, 1, five, 0, Vector(5, 9)}), five);
  }
}

TEST_P(Cases, OnePlanServesSeveralModes) {
  const auto multiplier = types.make(A, method);
  EXPECT_EQ(multiplier->apply({"N", 1, x, 0, {9, 9}}), (Vector{7, 6}));
  EXPECT_EQ(multiplier->apply({"T", 1, {1, 2}, 0, {9, 9, 9}}), (Vector{1, 6, 2}));
  EXPECT_EQ(multiplier->apply({"N", 1, x, 0, {9, 9}}), (Vector{7, 6}));
}

TEST_P(Cases, ValuesChangeUnderAPlan) {
  const auto multiplier = types.make(A, method);
  EXPECT_EQ(multiplier->apply({"N", 1, x, 0, {9, 9}}), (Vector{7, 6}));
  multiplier->set_values({2, 4, 6});
  EXPECT_EQ(multiplier->apply({"N", 1, x, 0, {9, 9}}), (Vector{14, 12}));
}

TEST_P(Cases, UnsortedAndRepeatedColumns) {
  const Matrix row{1, 3, {0, 3}, {2, 0, 2}, {1, 2, 3}};
  EXPECT_EQ(product(row, {"N", 1, x, 0, {9}}), Vector{14});
  EXPECT_EQ(product(row, {"T", 1, {1}, 0, x}), (Vector{2, 0, 4}));
}

TEST_P(RealCases, PaddingNeverTouchesX) {
  EXPECT_EQ(product(A, {"N", 1, {infinity, 2, 3}, 0, {9, 9}}), (Vector{infinity, 6}));
}

/// op(A) * x in real numbers, term by term.
std::vector<long double> plain_product(const Matrix& A, const Call& call) {
  const bool transposed = call.mode[0] == 'T';
  std::vector<long double> y(call.y.size());
  for (std::int64_t row = 0; row < A.rows; ++row) {
    for (std::int64_t k = A.row_map[row]; k < A.row_map[row + 1]; ++k) {
      const std::int64_t column = A.entries[k];
      y[transposed ? column : row] += A.values[k].real() * call.x[transposed ? row : column].real();
    }
  }
  return y;
}

// Small integers sum exactly, so the other rows must not change by a bit. The first and the last
// of each array are what padding and clamped loads would read.
TEST_P(FloatCases, InfinityAndNanStayInTheirRows) {
  Draw draw(Field::integer);
  for (const Example& example : examples(Field::integer)) {
    const Matrix& clean = example.matrix;
    if (clean.values.empty() || clean.cols > 5000) continue;
    Matrix spoiled = clean;
    spoiled.values.front() = not_a_number;
    spoiled.values[spoiled.values.size() / 3] = -infinity;
    spoiled.values.back() = infinity;
    const auto multiplier = types.make(spoiled, method);
    for (const char* mode : {"N", "T"}) {
      Call call = draw_call(draw, clean, mode);
      call.x.front() = infinity;
      call.x.back() = not_a_number;
      const Vector y = multiplier->apply(call);
      const std::vector<long double> expected = plain_product(spoiled, call);
      for (std::size_t i = 0; i < y.size(); ++i) {
        ASSERT_TRUE(std::isnan(expected[i]) ? std::isnan(y[i].real()) : y[i] == expected[i])
            << example.name << ", mode " << mode << ": element " << i << " is " << y[i];
      }
    }
  }
}

/// Row 0 is all ones, and the rest is the identity's.
Matrix one_huge_row(std::int64_t size) {
  Matrix A{size, size, std::vector<std::int64_t>(size + 1), std::vector<std::int64_t>(2 * size - 1),
           Vector(2 * size - 1, 1)};
  std::iota(A.row_map.begin() + 1, A.row_map.end(), size);
  std::iota(A.entries.begin(), A.entries.begin() + size, 0);
  std::iota(A.entries.begin() + size, A.entries.end(), 1);
  return A;
}

TEST_P(FloatCases, SubnormalSumsAreKept) {
  constexpr long double tiny = 0x1p-147L;
  Matrix long_row{0, 2};
  long_row.add_row(std::vector<std::int64_t>(3000, 1));
  long_row.values.assign(3000, 1);
  EXPECT_EQ(product(long_row, {"N", 1, {0, tiny}, 1, {tiny}}), Vector{3001 * tiny});
  EXPECT_EQ(product(A, {"T", 1, {0, tiny}, 1, Vector(3, tiny)}), (Vector{tiny, 4 * tiny, tiny}));
}

TEST_P(FloatCases, OneHugeRow) {
  // The full size takes seconds under a sanitizer, and ell pads every row to the longest.
  const bool by_default = method.name == "one-shot" || method.name == "plan";
  const std::int64_t size = by_default ? 1000000 : method.name == "ell" ? 500 : 20000;
  Vector expected(size, 1);
  const Vector y = product(one_huge_row(size), {"N", 1, expected, 0, Vector(size, 9)});
  expected[0] = static_cast<long double>(size);
  EXPECT_TRUE(y == expected) << "y starts with " << y[0] << ", " << y[1];
}

template <class... Sets>
auto every_method_in(Sets... types) {
  return testing::Combine(testing::Values(types...), testing::ValuesIn(all_methods()));
}

INSTANTIATE_TEST_SUITE_P(, Cases,
                         every_method_in(floats(), doubles(), complex_doubles(), mixed(),
                                         integers()),
                         test_name);
INSTANTIATE_TEST_SUITE_P(, RealCases, every_method_in(floats(), doubles(), mixed()), test_name);
INSTANTIATE_TEST_SUITE_P(, ComplexCases, every_method_in(complex_doubles()), test_name);
INSTANTIATE_TEST_SUITE_P(, MixedCases, every_method_in(mixed()), test_name);
INSTANTIATE_TEST_SUITE_P(, FloatCases, every_method_in(floats()), test_name);

}  // namespace
}  // namespace rowfold::test
