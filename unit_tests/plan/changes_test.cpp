// With options.live_pattern, which every handle sets, the next product is right whatever has
// changed in A.
#include <support/changes.hpp>
#include <support/options.hpp>
#include <support/reference.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <tuple>
#include <vector>

namespace rowfold::test {
namespace {

std::vector<Method> live_methods() {
  Options once, compressed;
  once.expected_calls = 1;
  compressed.compress = true;
  std::vector<Method> methods = all_methods();
  methods.insert(
      methods.end(),
      {{"once", once}, {"no-memory", capped(0)}, {"tuned", tuned()}, {"compressed", compressed}});
  for (const Method& method : reshaped_methods()) {
    for (const char* name :
         {"checked-tiles", "lane-per-vector", "scanned", "grouped", "private", "copied"}) {
      if (method.name.find(name) != std::string::npos) methods.push_back(method);
    }
  }
  const auto is_no_plan = [](const Method& method) {
    return !method.options || method.name == "plan";
  };
  methods.erase(std::remove_if(methods.begin(), methods.end(), is_no_plan), methods.end());
  for (Method& method : methods) method.options = live(*method.options);
  return methods;
}

class Changes : public testing::TestWithParam<std::tuple<Types, Method>> {
 protected:
  static constexpr std::int64_t rows = 700, room = 12'000;

  /// Plans for `A`, and multiplies after each kind of change, in a random order.
  void expect_to_follow(Matrix A) {
    const auto multiplier = types.make(A, method);
    for (int turn = 0, kind = 0; turn <= kinds_of_change; ++turn) {
      SCOPED_TRACE("change " + std::to_string(kind));
      for (const char* mode : {"N", "H"}) {
        Call call = draw_call(draw, A, mode, turn % 3 == 2 ? 3 : 1);
        call.beta = turn % 2;
        call.row_major = draw.below(2) == 0;
        EXPECT_TRUE(matches_reference(A, call, multiplier->apply(call), types.roundoff)) << mode;
      }
      if (types.name == "doubles") expect_right_steps(A, *multiplier);
      kind = (turn * stride + offset) % kinds_of_change;
      A = changed(draw, A, kind);
      multiplier->overwrite(A);
    }
  }

  /// The numbers are whole, so the sums are exact.
  void expect_right_steps(const Matrix& A, Multiplier& multiplier) {
    StepCall call{draw_call(draw, A, "N"), StepCall::Kind::residual, draw.numbers(rows), {}, {}};
    Call residual = call;
    residual.alpha = -1;
    residual.beta = 1;
    residual.y = call.b;
    EXPECT_TRUE(matches_reference(A, residual, multiplier.step(call).y, 0));

    call.kind = StepCall::Kind::dot;
    const StepResult result = multiplier.step(call);
    EXPECT_TRUE(matches_reference(A, call, result.y, 0));
    EXPECT_EQ(result.dot,
              std::inner_product(call.b.begin(), call.b.end(), result.y.begin(), Number(0)));
  }

  Matrix roomy(const std::vector<std::int64_t>& lengths) {
    return with_room(draw.matrix(lengths, rows), room);
  }

  const Types& types = std::get<0>(GetParam());
  const Method& method = std::get<1>(GetParam());
  Draw draw{types.field == Field::complex ? Field::complex : Field::integer,
            std::accumulate(method.name.begin(), method.name.end(), std::uint64_t{5})};
  const int stride = 1 << draw.below(3), offset = static_cast<int>(draw.below(kinds_of_change));
};

TEST_P(Changes, AfterShortRows) {
  expect_to_follow(roomy(std::vector<std::int64_t>(rows, 3)));
}

TEST_P(Changes, AfterALongRow) {
  std::vector<std::int64_t> lengths(rows, 6);
  lengths[90] = 7000;
  expect_to_follow(roomy(lengths));
}

TEST_P(Changes, AfterRowsThatRepeat) {
  Matrix A{0, rows};
  for (std::int64_t row = 0; row < rows; ++row) {
    std::vector<std::int64_t> columns(row < 300 ? 36 : 0);
    std::iota(columns.begin(), columns.end(), row / 3);
    if (row % 50 == 1 && !columns.empty()) columns[draw.below(35) + 1] = rows - 1;
    A.add_row(columns);
  }
  expect_to_follow(with_room(draw.with_values(A), room));
}

TEST_P(Changes, AfterNoEntries) {
  expect_to_follow(roomy(std::vector<std::int64_t>(rows, 0)));
}

INSTANTIATE_TEST_SUITE_P(, Changes,
                         testing::Combine(testing::Values(doubles()),
                                          testing::ValuesIn(live_methods())),
                         test_name);
INSTANTIATE_TEST_SUITE_P(OtherTypes, Changes,
                         testing::Combine(testing::Values(floats(), complex_doubles(), mixed(),
                                                          integers()),
                                          testing::Values(Method{"handle", live()})),
                         test_name);

}  // namespace
}  // namespace rowfold::test
