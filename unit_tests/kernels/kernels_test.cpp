// Every kernel, in every set of types, against the reference.
#include <support/reference.hpp>

#include <rowfold/detail/backend/simd.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <iterator>
#include <limits>
#include <tuple>

namespace rowfold::test {
namespace {

class Kernels : public testing::TestWithParam<std::tuple<Types, Method>> {
 protected:
  /// Runs `check(A, multiplier)` on every example of at most that many columns.
  template <class Check>
  void for_each_example(std::int64_t max_cols, Check check) {
    for (const Example& example : examples(types.field)) {
      if (example.matrix.cols > max_cols) continue;
      SCOPED_TRACE(example.name);
      check(example.matrix, *types.make(example.matrix, method));
    }
  }

  void expect_right(const Matrix& A, Multiplier& multiplier, const Call& call) const {
    EXPECT_TRUE(matches_reference(A, call, multiplier.apply(call), types.roundoff));
  }

  Call scaled_call(const Matrix& A, const char* mode, int vectors = 1) {
    Call call = draw_call(draw, A, mode, vectors);
    call.alpha = draw.numbers(1)[0];
    call.beta = draw.numbers(1)[0];
    return call;
  }

  static constexpr std::int64_t any = std::numeric_limits<std::int64_t>::max();
  static constexpr std::int64_t few = 5000;
  const Types& types = std::get<0>(GetParam());
  const Method& method = std::get<1>(GetParam());
  Draw draw{types.field, 2};
};

class Shapes : public Kernels {};

TEST_P(Kernels, OverwriteY) {
  for_each_example(any, [&](const Matrix& A, Multiplier& multiplier) {
    Call call = draw_call(draw, A, "N");
    if (types.field != Field::integer) {
      call.y.assign(call.y.size(), std::numeric_limits<long double>::quiet_NaN());
    }
    expect_right(A, multiplier, call);
  });
}

TEST_P(Kernels, ScaleAndAddInEveryMode) {
  for_each_example(few, [&](const Matrix& A, Multiplier& multiplier) {
    for (const char* mode : {"N", "T", "C", "H"}) expect_right(A, multiplier, scaled_call(A, mode));
  });
}

TEST_P(Kernels, MultiplySeveralVectors) {
  int turn = 0;
  for_each_example(few, [&](const Matrix& A, Multiplier& multiplier) {
    ++turn;
    Call call = scaled_call(A, turn % 3 == 0 ? "H" : "N", turn % 2 == 0 ? 9 : 3);
    call.row_major = turn % 4 < 2;
    call.gap = turn % 5 == 0 ? 2 : 0;
    expect_right(A, multiplier, call);
  });
}

TEST_P(Kernels, SeeNewValuesInBothDirections) {
  for_each_example(few, [&](Matrix A, Multiplier& multiplier) {
    multiplier.apply(draw_call(draw, A, "T"));
    A = draw.with_values(A);
    multiplier.set_values(A.values);
    for (const char* mode : {"N", "T"}) expect_right(A, multiplier, draw_call(draw, A, mode));
  });
}

TEST_P(Shapes, GiveTheSameProduct) {
  for_each_example(any, [&](const Matrix& A, Multiplier& multiplier) {
    expect_right(A, multiplier, scaled_call(A, "N"));
    if (A.cols > few) return;
    expect_right(A, multiplier, scaled_call(A, "H", 2));
    Call interleaved = scaled_call(A, "N", 4);
    interleaved.row_major = true;
    expect_right(A, multiplier, interleaved);
  });
}

/// Each level of vector routines, down to the portable kernels.
class VectorLevels : public Kernels {
  void TearDown() override { detail::simd::use(usual_); }

  detail::simd::Level usual_ = detail::simd::level();
};

TEST_P(VectorLevels, GiveTheSameProduct) {
  using detail::simd::Level;
  for (const Level level : {Level::portable, Level::avx2, Level::avx512, Level::avx512_gather}) {
    if (!detail::simd::use(level)) GTEST_SKIP() << "this processor lacks the higher levels";
    SCOPED_TRACE(static_cast<int>(level));
    for_each_example(any, [&](const Matrix& A, Multiplier& multiplier) {
      expect_right(A, multiplier, scaled_call(A, "N"));
      expect_right(A, multiplier, draw_call(draw, A, "N"));
      if (A.cols > few) return;
      for (const char* mode : {"C", "T", "H"}) expect_right(A, multiplier, scaled_call(A, mode));
    });
  }
}

TEST_P(VectorLevels, TakeColumnsScatteredBeyondTheCache) {
  if (!detail::simd::use(detail::simd::Level::avx512_gather)) {
    GTEST_SKIP() << "only AVX-512's gathers tell such columns apart, and this processor lacks them";
  }
  const Matrix A = draw.matrix(std::vector<std::int64_t>(200, 11), 900000);
  expect_right(A, *types.make(A, method), scaled_call(A, "N"));
}

TEST_P(VectorLevels, ScatterManyRaggedRows) {
  std::vector<std::int64_t> lengths(40000);
  for (std::int64_t& length : lengths) length = draw.below(100) == 0 ? 40 : draw.below(4);
  lengths[100] = 1500;
  const Matrix A = draw.matrix(lengths, 3000);
  expect_right(A, *types.make(A, method), scaled_call(A, "H"));
}

/// The second product finds the first one's private sums in the workspace.
TEST_P(VectorLevels, ScatterTwiceIntoAYWithGaps) {
  const Matrix A = draw.matrix(std::vector<std::int64_t>(700, 13), 2100);
  const auto multiplier = types.make(A, method);
  for (const int gap : {0, 2}) {
    Call call = draw_call(draw, A, "T");
    call.gap = gap;
    call.y.assign(call.y.size(), std::numeric_limits<long double>::quiet_NaN());
    expect_right(A, *multiplier, call);
  }
}

class VectorCounts : public VectorLevels {};

/// Every number of registers of every width, on a matrix whose longest row threads must share.
TEST_P(VectorCounts, GiveTheSameProductInEachLayout) {
  using detail::simd::Level;
  const Matrix A = draw.matrix({3, 0, 1, 2, 1100, 7, 0, 30}, 23);
  for (const Level level : {Level::portable, Level::avx2, Level::avx512}) {
    if (!detail::simd::use(level)) GTEST_SKIP() << "this processor lacks the higher levels";
    const auto multiplier = types.make(A, method);
    for (const int vectors : {1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 16, 19, 23, 27, 32, 35, 44, 53, 65}) {
      for (const char* mode : {"N", "H"}) {
        Call call =
            vectors % 3 == 0 ? draw_call(draw, A, mode, vectors) : scaled_call(A, mode, vectors);
        call.gap = vectors % 6 == 1 ? 1 : 0;
        for (const bool row_major : {false, true}) {
          SCOPED_TRACE(testing::Message() << static_cast<int>(level) << ' ' << mode << ' '
                                          << vectors << ' ' << row_major);
          call.row_major = row_major;
          expect_right(A, *multiplier, call);
        }
      }
    }
  }
}

/// A deterministic plan reads the values of a transpose through a map.
std::vector<Method> by_rows() {
  std::vector<Method> methods;
  for (const auto& list : {all_methods(), reshaped_methods()}) {
    std::copy_if(list.begin(), list.end(), std::back_inserter(methods), [](const Method& method) {
      return method.name == "one-shot" || method.name == "plan-deterministic" ||
             method.name == "row-blocks-copied-64" || method.name == "row-blocks-runs";
    });
  }
  return methods;
}

std::vector<Method> vectorized() {
  std::vector<Method> methods;
  for (const Method& method : all_methods()) {
    if (method.name == "one-shot" || method.name == "row-blocks" || method.name == "sell") {
      methods.push_back(method);
    }
  }
  for (const Method& method : reshaped_methods()) {
    if (method.options->kernel == "row-blocks" || method.name == "sell-sorted" ||
        method.name == "packed-blocks") {
      methods.push_back(method);
    }
  }
  return methods;
}

INSTANTIATE_TEST_SUITE_P(, Kernels,
                         testing::Combine(testing::Values(floats(), doubles(), complex_doubles(),
                                                          mixed(), integers()),
                                          testing::ValuesIn(all_methods())),
                         test_name);

INSTANTIATE_TEST_SUITE_P(, Shapes,
                         testing::Combine(testing::Values(floats(), doubles(), complex_doubles(),
                                                          wide_floats(), integers()),
                                          testing::ValuesIn(reshaped_methods())),
                         test_name);

INSTANTIATE_TEST_SUITE_P(, VectorLevels,
                         testing::Combine(testing::Values(floats(), doubles(), mixed(),
                                                          compact_complex()),
                                          testing::ValuesIn(vectorized())),
                         test_name);

INSTANTIATE_TEST_SUITE_P(, VectorCounts,
                         testing::Combine(testing::Values(floats(), doubles(), mixed(),
                                                          compact_complex()),
                                          testing::ValuesIn(by_rows())),
                         test_name);

}  // namespace
}  // namespace rowfold::test
