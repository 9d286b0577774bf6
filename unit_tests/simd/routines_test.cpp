// The vector routines that a plan reaches only with a huge y, or with a BsrMatrix of each type.
// All numbers are small integers, so every sum is exact.
#include <rowfold/detail/backend/simd.hpp>

#include <gtest/gtest.h>

#include <cstdint>
#include <utility>
#include <vector>

namespace rowfold::detail::simd {
namespace {

template <class T>
std::vector<T> small_integers(std::int64_t count) {
  std::vector<T> numbers(count);
  for (std::int64_t k = 0; k < count; ++k) numbers[k] = static_cast<T>(k * k % 13 - 6);
  return numbers;
}

template <class Scalars>
class VectorRoutines : public testing::Test {
 protected:
  using A = typename Scalars::first_type;
  using T = typename Scalars::second_type;

  static constexpr int size = 700;
  /// So that y starts and ends within a cache line.
  static constexpr int margin = 3;

  VectorRoutines() {
    for (int row = 0; row < size; ++row) {
      for (int k = 0; k < row % 5; ++k) entries.push_back((row * 7 + k * 31) % size);
      row_map.push_back(static_cast<int>(entries.size()));
    }
  }

  void SetUp() override {
    if (usual == Level::portable) GTEST_SKIP() << "this processor has no vector routines";
  }
  void TearDown() override { use(usual); }

  template <class Check>
  static void at_each_level(Check check) {
    for (const Level each : {Level::avx2, Level::avx512}) {
      if (use(each)) check(*routines<A, T>());
    }
  }

  template <class Number>
  static Multivector<Number> laid(Number* data, int rows, int count, bool together) {
    return {data, together ? count : 1, together ? 1 : rows};
  }

  template <class Number>
  static Number& at(Multivector<Number> view, int row, int vector) {
    return view.data[row * view.row_stride + vector * view.vector_stride];
  }

  /// The span leaves its last row open, with all of its entries.
  void expect_right(int block, int count, bool together, bool streamed) {
    const int length = size * block, ended = length - block;
    const auto values = small_integers<A>(std::int64_t{row_map.back()} * block * block);
    const auto x = small_integers<T>(std::int64_t{length} * count);
    const auto before = small_integers<T>(length * count + 2 * margin);
    const T alpha = 2, beta = streamed ? 0 : 3;
    const auto in = laid(x.data(), length, count, together);

    std::vector<T> expected = before, expected_open;
    for (int row = 0; row < length; ++row) {
      for (int vector = 0; vector < count; ++vector) {
        T sum = 0;
        for (int k = row_map[row / block]; k < row_map[row / block + 1]; ++k) {
          for (int j = 0; j < block; ++j) {
            sum += values[(k * block + row % block) * block + j] *
                   at(in, entries[k] * block + j, vector);
          }
        }
        T& target = at(laid(expected.data() + margin, length, count, together), row, vector);
        if (row < ended) target = alpha * sum + beta * target;
        if (row >= ended) expected_open.push_back(sum);
      }
    }

    const Rows<A> span{{0, size - 1, 0, row_map.back(), entries.data(), values.data()},
                       {row_map.data(), sizeof(int)},
                       {},
                       size,
                       block};
    at_each_level([&](const Routines<A, T>& own) {
      std::vector<T> y = before, open(expected_open.size());
      const auto out = laid(y.data() + margin, length, count, together);
      (block > 1 ? own.blocks : own.rows)(span, {in, out, alpha, beta, count, false, streamed},
                                          open.data());
      EXPECT_EQ(y, expected) << block << ' ' << count << ' ' << together;
      EXPECT_EQ(open, expected_open) << block << ' ' << count << ' ' << together;
    });
  }

  const Level usual = level();
  std::vector<int> row_map{0}, entries;
};

using Scalars =
    testing::Types<std::pair<float, float>, std::pair<double, double>, std::pair<float, double>>;
TYPED_TEST_SUITE(VectorRoutines, Scalars, );

TYPED_TEST(VectorRoutines, MultiplyBlocksOfAnySize) {
  for (const int block : {2, 3, 4, 5, 6, 7, 8, 9, 16, 19}) {
    this->expect_right(block, 1, false, false);
    if (block > 16) continue;
    for (const bool together : {false, true}) this->expect_right(block, 2, together, false);
  }
}

TYPED_TEST(VectorRoutines, StreamY) {
  for (const int count : {2, 3, 4, 8, 11, 16, 32}) {
    for (const bool together : {false, true}) this->expect_right(1, count, together, true);
  }
}

TYPED_TEST(VectorRoutines, StreamAnInterleavedCopy) {
  using Element = typename TestFixture::T;
  constexpr int rows = TestFixture::size, count = 8;
  const auto x = small_integers<Element>(std::int64_t{rows} * count);
  const auto in = this->laid(x.data(), rows, count, false);
  this->at_each_level([&](const auto& own) {
    std::vector<Element> copy(x.size());
    const auto out = this->laid(copy.data(), rows, count, true);
    own.interleave(0, rows, {in, out, 1, 0, count, false, true});
    for (int k = 0; k < rows * count; ++k) ASSERT_EQ(copy[k], this->at(in, k / count, k % count));
  });
}

}  // namespace
}  // namespace rowfold::detail::simd
