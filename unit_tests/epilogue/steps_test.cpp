// Every solver step on every kernel, fused or not. The numbers are whole, so the right answer is
// exact in any order of summation.
#include <support/options.hpp>
#include <support/reference.hpp>

#include <rowfold/detail/backend/simd.hpp>
#include <rowfold/detail/parallel/stealing.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <tuple>

namespace rowfold::test {
namespace {

using Kind = StepCall::Kind;

StepResult expected(const Matrix& A, const StepCall& call) {
  StepResult result{call.y, call.w};
  for (std::size_t i = 0; i < call.y.size(); ++i) {
    const std::size_t row = i % A.rows, vector = i / A.rows;
    Number sum = 0;
    for (std::int64_t k = A.row_map[row]; k < A.row_map[row + 1]; ++k) {
      sum += A.values[k] * call.x[vector * A.cols + A.entries[k]];
    }
    const Number correction = call.alpha * call.inverse_diagonal[row] * (call.b[i] - sum);
    switch (call.kind) {
      case Kind::residual:
        result.y[i] = call.b[i] - sum;
        break;
      case Kind::jacobi:
        result.y[i] = call.x[i] + correction;
        break;
      case Kind::chebyshev:
        result.w[i] = call.beta == Number(0) ? correction : correction + call.beta * call.w[i];
        result.y[i] = call.x[i] + result.w[i];
        break;
      case Kind::dot:
        result.y[i] = sum;
        result.dot += std::conj(call.b[i]) * sum;
        break;
    }
  }
  return result;
}

Matrix squared(Matrix A) {
  A.cols = std::max(A.rows, A.cols);
  while (A.rows < A.cols) A.add_row({});
  return A;
}

class Steps : public testing::TestWithParam<std::tuple<Types, Method>> {
 protected:
  Vector whole_numbers(std::int64_t count) {
    Vector numbers = draw.numbers(count);
    if (types.field != Field::complex) return numbers;
    for (Number& number : numbers) number.imag(static_cast<long double>(draw.below(7) - 3));
    return numbers;
  }

  StepCall call_for(const Matrix& A, Kind kind, int vectors = 1) {
    StepCall call;
    call.kind = kind;
    call.vectors = vectors;
    call.alpha = whole_numbers(1)[0];
    call.beta = whole_numbers(1)[0];
    call.x = whole_numbers(A.cols * vectors);
    call.y.assign(A.rows * vectors, not_a_number);
    call.b = whole_numbers(A.rows * vectors);
    call.w = whole_numbers(A.rows * vectors);
    call.inverse_diagonal = whole_numbers(A.rows);
    return call;
  }

  void expect_right(Matrix A, const StepCall& call) {
    A.values = whole_numbers(static_cast<std::int64_t>(A.values.size()));
    const StepResult result = types.make(A, method)->step(call), right = expected(A, call);
    EXPECT_TRUE(result.y == right.y) << "y, in step " << static_cast<int>(call.kind);
    EXPECT_TRUE(result.w == right.w) << "w, in step " << static_cast<int>(call.kind);
    EXPECT_EQ(result.dot, right.dot);
  }

  /// Large enough for threads and for several sweeps, with no row that must be shared.
  Matrix uneven_square() {
    std::vector<std::int64_t> lengths(2700);
    for (std::int64_t& length : lengths) length = draw.below(9);
    return draw.matrix(lengths, 2700);
  }

  void TearDown() override { detail::simd::use(usual_level); }

  static constexpr long double not_a_number = std::numeric_limits<long double>::quiet_NaN();
  const Types& types = std::get<0>(GetParam());
  const Method& method = std::get<1>(GetParam());
  const detail::simd::Level usual_level = detail::simd::level();
  Draw draw{Field::integer, 3};
};

TEST_P(Steps, AreExactOnEveryShapeOfMatrix) {
  int turn = 0;
  for (const auto& [name, A] : examples(Field::integer)) {
    if (A.cols > 5000) continue;
    SCOPED_TRACE(name);
    expect_right(A, call_for(A, Kind::dot));
    // The other three share their way through the kernels.
    const Kind kind = ++turn % 3 == 0 ? Kind::residual
                      : turn % 3 == 1 ? Kind::jacobi
                                      : Kind::chebyshev;
    const Matrix fitted = kind == Kind::residual ? A : squared(A);
    expect_right(fitted, call_for(fitted, kind));
  }
}

TEST_P(Steps, AreExactWithAndWithoutVectorCode) {
  const Matrix A = uneven_square();
  for (const auto level : {detail::simd::Level::portable, usual_level}) {
    detail::simd::use(level);
    for (const Kind kind : {Kind::residual, Kind::jacobi, Kind::chebyshev, Kind::dot}) {
      expect_right(A, call_for(A, kind));
    }
  }
}

TEST_P(Steps, TakeStridesAndSeveralVectors) {
  const Matrix A = squared(draw.matrix(std::vector<std::int64_t>(600, 3), 600));
  for (const Kind kind : {Kind::residual, Kind::jacobi, Kind::chebyshev, Kind::dot}) {
    StepCall strided = call_for(A, kind);
    strided.gap = 2;
    expect_right(A, strided);
    if (kind == Kind::dot) continue;
    StepCall several = call_for(A, kind, kind == Kind::chebyshev ? 9 : 2);
    several.row_major = kind == Kind::jacobi;
    expect_right(A, several);
  }
}

TEST_P(Steps, OverwriteWIfBetaIsZero) {
  const Matrix A = draw.matrix(std::vector<std::int64_t>(70, 3), 70);
  StepCall call = call_for(A, Kind::chebyshev);
  call.beta = 0;
  call.w.assign(call.w.size(), not_a_number);
  expect_right(A, call);
}

/// The kernels whose threads split their shares of a large matrix, and steal the parts.
class LargeSteps : public Steps {};

TEST_P(LargeSteps, AreExact) {
  constexpr std::int64_t length = 100;
  const int threads = Kokkos::DefaultHostExecutionSpace().concurrency();
  const std::int64_t work = detail::least_stolen_work(threads) * (method.name == "sell" ? 3 : 1);
  const Matrix A = draw.matrix(std::vector<std::int64_t>(work / length + 1, length), 50);
  expect_right(A, call_for(A, Kind::dot));
}

std::vector<Method> stealing_methods() {
  return {row_blocks("rows", detail::PlainRows()),
          row_blocks("segments", detail::SegmentedRows{{}, {30000, 1024}}),
          {"sell", named("sell", true)},
          trying({detail::PackedBlocks()}, "packed-blocks")};
}

std::vector<Method> planned_methods() {
  std::vector<Method> methods;
  for (const Method& method : all_methods()) {
    if (method.options) methods.push_back(method);
  }
  for (const Method& method : reshaped_methods()) {
    for (const char* fusing : {"tiles", "checked-tiles", "slices", "sell", "row-blocks"}) {
      if (method.options->kernel == fusing) methods.push_back(method);
    }
    if (method.name == "packed-blocks" || method.name == "reordered-sell")
      methods.push_back(method);
  }
  return methods;
}

INSTANTIATE_TEST_SUITE_P(, Steps,
                         testing::Combine(testing::Values(doubles(), complex_doubles(),
                                                          compact_complex()),
                                          testing::ValuesIn(planned_methods())),
                         test_name);

INSTANTIATE_TEST_SUITE_P(, LargeSteps,
                         testing::Combine(testing::Values(doubles()),
                                          testing::ValuesIn(stealing_methods())),
                         test_name);

}  // namespace
}  // namespace rowfold::test
