// options.compress: every form gives back A's values bit for bit, and a refresh may change the
// form.
#include <support/reference.hpp>

#include <rowfold/detail/backend/gpu.hpp>
#include <rowfold/detail/backend/simd.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace rowfold::test {
namespace {

using testing::HasSubstr;
using ValueAt = std::function<long double(std::int64_t row, std::int64_t column)>;

constexpr std::int64_t size = 1500, reach = 40;

/// A grid's pattern: five diagonals, with gaps at the ends of its lines.
Matrix grid(const ValueAt& value_at) {
  Matrix A{0, size, {0}, {}, {}};
  for (std::int64_t row = 0; row < size; ++row) {
    std::vector<std::int64_t> columns;
    for (const std::int64_t column : {row - reach, row - 1, row, row + 1, row + reach}) {
      const bool wraps = std::abs(column - row) == 1 && column / reach != row / reach;
      if (column < 0 || column >= size || wraps) continue;
      columns.push_back(column);
      A.values.emplace_back(value_at(row, column));
    }
    A.add_row(columns);
  }
  return A;
}

/// Different for each n, and held by a double but by no float.
long double wide(std::int64_t n) {
  return 1 + static_cast<long double>(2 * n + 1) * 0x1p-40L;
}

/// Neighbouring entries differ, and there are that many values in all.
Matrix with_distinct(std::int64_t count) {
  std::int64_t next = 0;
  return grid([&](auto, auto) { return wide(next++ % count); });
}

Matrix in_floats() {
  return grid([](auto row, auto column) { return row * size + column + 1; });
}
Matrix constant() {
  return grid([](auto row, auto column) { return row == column ? wide(4) : -wide(1); });
}
Matrix symmetric() {
  return grid([](auto row, auto column) { return wide(row * column + row + column); });
}

constexpr bool by_warps = detail::has_warps<Kokkos::DefaultExecutionSpace>;

/// By default all the values are one part.
detail::CodedValues coded(int part_shift = 6) {
  return {{{}, {700, 300}, true}, part_shift, by_warps, 1};
}
detail::CodedSlices sliced(int part_shift = 6) {
  return {{}, false, part_shift, by_warps, std::min(part_shift, 2), 2, 2};
}

class Compress : public testing::Test {
 protected:
  void TearDown() override { detail::simd::use(usual_level); }

  /// No two columns of a row are a multiple of `colours` apart, so one x picks out many entries.
  static void expect_exact(const Matrix& A, Multiplier& multiplier, const char* mode = "N",
                           int colours = 7) {
    for (int colour = 0; colour < colours; ++colour) {
      Call call{mode, 1, Vector(size), 0, Vector(size)};
      Vector expected(size);
      for (std::int64_t column = colour; column < size; column += colours) call.x[column] = 1;
      for (std::int64_t row = 0; row < size; ++row) {
        for (std::int64_t i = A.row_map[row]; i < A.row_map[row + 1]; ++i) {
          const std::int64_t in = *mode == 'N' ? A.entries[i] : row,
                             out = *mode == 'N' ? row : A.entries[i];
          if (in % colours == colour) expected[out] = A.values[i];
        }
      }
      ASSERT_TRUE(multiplier.apply(call) == expected) << "colour " << colour;
    }
  }

  /// At every level of vector code. Returns the reason.
  std::string exact_reason(const Matrix& A, const detail::AnyKernel& kernel) const {
    using detail::simd::Level;
    const auto multiplier = types.make(A, trying({kernel}));
    for (const Level level : {Level::portable, Level::avx2, Level::avx512, Level::avx512_gather}) {
      if (detail::simd::use(level)) expect_exact(A, *multiplier);
    }
    EXPECT_EQ(multiplier->decision("N").kernel, detail::traits_of(kernel).name);
    return multiplier->decision("N").reason;
  }

  std::size_t coded_bytes(const Matrix& A, const detail::AnyKernel& kernel = coded()) const {
    const auto multiplier = types.make(A, trying({kernel}));
    expect_exact(A, *multiplier);
    return multiplier->decision("N").extra_bytes;
  }

  const Types types = doubles();
  const detail::simd::Level usual_level = detail::simd::level();
  const detail::RowClasses classes{{}, 64, 0.03};
  const detail::MirroredDiagonals mirrored{};
};

TEST_F(Compress, EveryFormGivesBackItsValues) {
  for (const detail::AnyKernel& kernel : std::vector<detail::AnyKernel>{coded(), sliced()}) {
    EXPECT_THAT(exact_reason(with_distinct(1), kernel),
                HasSubstr("100% of the entries lie in parts with one"));
    EXPECT_THAT(exact_reason(with_distinct(200), kernel), HasSubstr("100% in parts with few"));
    EXPECT_THAT(exact_reason(with_distinct(900), kernel), HasSubstr("100% in parts with few"));
    EXPECT_THAT(exact_reason(in_floats(), kernel), HasSubstr("100% in parts that floats hold"));
    EXPECT_THAT(exact_reason(with_distinct(size * 5), kernel),
                HasSubstr("0% in parts with few, and 0%"));
  }
  EXPECT_THAT(exact_reason(constant(), classes), HasSubstr("100% of the rows"));
  EXPECT_THAT(exact_reason(symmetric(), mirrored), HasSubstr("on 3 diagonals"));
}

TEST_F(Compress, OneValueTooManyTakesTheNextForm) {
  const std::size_t entries = constant().values.size();
  EXPECT_GE(coded_bytes(with_distinct(2)), coded_bytes(with_distinct(1)) + entries);
  EXPECT_GE(coded_bytes(with_distinct(257)), coded_bytes(with_distinct(256)) + entries - 16);
  // A's own values take no memory.
  EXPECT_LT(coded_bytes(with_distinct(1025)) + 2 * entries, coded_bytes(with_distinct(1024)));

  // Slices keep a code for their padding, and copy what they cannot code.
  const auto in_slices = [&](int count) { return coded_bytes(with_distinct(count), sliced()); };
  EXPECT_GE(in_slices(2), in_slices(1) + entries);
  EXPECT_GE(in_slices(256), in_slices(255) + entries);
  EXPECT_GE(in_slices(1024), in_slices(1023) + 4 * entries);
}

TEST_F(Compress, ShortTablesOfEachLengthGiveBackTheirValues) {
  for (const int count : {15, 16, 17, 31, 32, 33, 63, 64, 65}) {
    exact_reason(with_distinct(count), coded());
    exact_reason(with_distinct(count), sliced());
  }
  for (const int count : {31, 32, 63, 64, 127, 128}) {
    int next = 0;
    const Matrix A = grid([&](auto, auto) { return 1 + next++ % count; });
    expect_exact(A, *floats().make(A, trying({sliced()})));
  }
}

TEST_F(Compress, OneOtherCodeInARunOfEqualOnesIsSeenInEveryPlace) {
  for (const std::int64_t others : {1, 300}) {  // Codes of one byte, and of two.
    Matrix A = with_distinct(1);
    for (std::int64_t i = 0; i < others; ++i) A.values[i] = wide(1 + i);
    for (std::size_t i = 0; i < A.values.size(); i += 67) A.values[i] = wide(1 + i % others);
    EXPECT_THAT(exact_reason(A, coded()), HasSubstr("100% in parts with few"));
    EXPECT_THAT(exact_reason(A, sliced()), HasSubstr("100% in parts with few"));
  }
}

TEST_F(Compress, PaddingBesideInfAddsNothing) {
  const Matrix A = grid([](auto, auto) { return std::numeric_limits<long double>::infinity(); });
  const Vector y =
      types.make(A, trying({sliced()}))->apply({"N", 1, Vector(size, 1), 0, Vector(size)});
  EXPECT_TRUE(y == Vector(size, A.values[0]));
}

TEST_F(Compress, OneOddEntryCostsOnlyItsOwnPart) {
  Matrix A = in_floats();
  A.values[3000] = wide(0);
  EXPECT_THAT(exact_reason(A, coded(0)), HasSubstr("92% in parts that floats hold"));
  const int of_128_rows = detail::Backend<Kokkos::DefaultExecutionSpace>::lanes == 64 ? 1 : 2;
  EXPECT_THAT(exact_reason(A, sliced(of_128_rows)),
              testing::ContainsRegex("9.% in parts that floats hold"));
  A = constant();
  for (std::size_t i = 0; i < 90; ++i) A.values[i * 70] = wide(100 + static_cast<std::int64_t>(i));
  EXPECT_THAT(exact_reason(A, detail::RowClasses{{}, 16, 1}),
              testing::Not(HasSubstr("100% of the rows")));
}

TEST_F(Compress, InfAndNaNReachOnlyTheRowsThatUseThem) {
  constexpr auto inf = std::numeric_limits<long double>::infinity();
  Matrix A = constant();
  A.values[A.row_map[500] + 2] = inf;  // Both on the diagonal.
  A.values[A.row_map[700] + 2] = std::numeric_limits<long double>::quiet_NaN();
  Call call{"N", 1, Vector(size, 1), 0, Vector(size)};
  call.x[reach * 10] = inf;  // The row before it has a gap there.
  for (const detail::AnyKernel& kernel :
       std::vector<detail::AnyKernel>{coded(), sliced(), classes, mirrored}) {
    const Vector y = types.make(A, trying({kernel}))->apply(call);
    std::vector<std::int64_t> infinite, undefined;
    for (std::int64_t row = 0; row < size; ++row) {
      if (std::isinf(y[row].real())) infinite.push_back(row);
      if (std::isnan(y[row].real())) undefined.push_back(row);
    }
    EXPECT_THAT(infinite, testing::ElementsAre(360, 400, 401, 440, 500));
    EXPECT_THAT(undefined, testing::ElementsAre(700));
  }
}

TEST_F(Compress, SymmetryIsVerifiedToTheLastBit) {
  const auto kernel_for = [&](const Matrix& A) {
    const auto multiplier = types.make(A, trying({mirrored}));
    expect_exact(A, *multiplier);
    expect_exact(A, *multiplier, "T");
    return multiplier->decision("T").kernel;
  };
  EXPECT_EQ(kernel_for(symmetric()), "mirrored-diagonals");
  Matrix A = symmetric();
  A.values[A.row_map[900]] += 0x1p-52L;
  EXPECT_NE(kernel_for(A), "mirrored-diagonals");
  A = grid([](auto row, auto column) { return row == 901 && column == 900 ? -0.0L : 0.0L; });
  EXPECT_NE(kernel_for(A), "mirrored-diagonals");
  A = symmetric();
  A.entries[A.row_map[reach] - 1] = reach;  // An entry whose mirror image is missing.
  EXPECT_NE(kernel_for(A), "mirrored-diagonals");
}

TEST_F(Compress, AStoredTransposeIsCodedOrElseHandedOn) {
  detail::CodedValues choosy = coded();
  choosy.most_share = 0.7;
  const auto decision_for = [&](const Matrix& A, const Method& method) {
    const auto multiplier = types.make(A, method);
    expect_exact(A, *multiplier, "T");
    return multiplier->decision("T");
  };
  EXPECT_EQ(decision_for(with_distinct(9), trying({choosy})).kernel, "coded-values");
  const detail::Tiles tiles = choosy;  // NOLINT(cppcoreguidelines-slicing)
  const Matrix varied = with_distinct(size * 5);
  EXPECT_EQ(decision_for(varied, trying({choosy, tiles})).extra_bytes,
            decision_for(varied, trying({tiles})).extra_bytes);
}

TEST_F(Compress, ARefreshLeadsFromEachFormToEachOther) {
  const std::vector<Matrix> forms{
      constant(),         symmetric(), with_distinct(1),       with_distinct(199),
      with_distinct(907), in_floats(), with_distinct(size * 5)};
  detail::CodedValues choosy = coded();
  choosy.most_share = 0.7;
  for (const Method& method :
       {trying({classes, mirrored, choosy}), trying({coded()}), trying({sliced()})}) {
    for (const Matrix& from : forms) {
      for (const Matrix& to : forms) {
        const auto multiplier = types.make(from, method);
        expect_exact(from, *multiplier);
        expect_exact(from, *multiplier, "T");
        multiplier->set_values(to.values);
        expect_exact(to, *multiplier);
        expect_exact(to, *multiplier, "T");
      }
    }
  }
}

/// A chain of blocks, in which each fifth is also tied to one further on.
Matrix in_blocks(int side) {
  Matrix A{0, size, {0}, {}, {}};
  for (std::int64_t row = 0; row < size; ++row) {
    std::vector<std::int64_t> columns;
    for (std::int64_t column = 0; column < size; ++column) {
      const std::int64_t low = std::min(row, column) / side, high = std::max(row, column) / side;
      if (high - low > 1 && (high - low != 9 || low % 5 != 0)) continue;
      columns.push_back(column);
      A.values.emplace_back(wide(row * column + row + column));
    }
    A.add_row(columns);
  }
  return A;
}

/// Each that this back end has, with the side of its blocks.
std::vector<std::pair<int, detail::AnyKernel>> block_kernels() {
  std::vector<std::pair<int, detail::AnyKernel>> all;
  for (const int side : {2, 3, 4, 5, 6}) {
    if (by_warps) all.emplace_back(side, detail::MirroredBlocks{{}, side, 2});
    if (!detail::Backend<Kokkos::DefaultExecutionSpace>::gpu)
      all.emplace_back(side, detail::HostMirroredBlocks{{}, side, side - 1, 1});
  }
  return all;
}

TEST_F(Compress, MirroredBlocksTakeAnyScalesVectorsAndLevelOfVectorCode) {
  using detail::simd::Level;
  for (const auto& [side, kernel] : block_kernels()) {
    Matrix A = in_blocks(side);
    for (Number& value : A.values) value = std::round(std::fmod((value.real() - 1) * 0x1p39L, 9));
    for (const Types& any : {floats(), doubles()}) {
      Draw draw(any.field);
      const auto multiplier = any.make(A, trying({kernel}));
      for (const Level level : {Level::portable, Level::avx2, Level::avx512}) {
        if (!detail::simd::use(level)) continue;
        Call call = draw_call(draw, A, "N", 2);
        call.alpha = 2;
        call.beta = -1;
        call.gap = side == 4 ? 1 : 0;
        EXPECT_TRUE(matches_reference(A, call, multiplier->apply(call), any.roundoff)) << side;
        EXPECT_EQ(multiplier->decision("N").kernel, "mirrored-blocks");
      }
    }
  }
}

TEST_F(Compress, BlocksAreMirroredOnlyWhileTheyAreSymmetric) {
  for (const auto& [size_of_block, kernel] : block_kernels()) {
    const int side = size_of_block;
    Matrix A = in_blocks(side);
    const auto multiplier = types.make(A, trying({kernel}));
    const auto kernel_after = [&](const Vector& values) {
      multiplier->set_values(A.values = values);
      for (const char* mode : {"N", "T"}) expect_exact(A, *multiplier, mode, 20 * side);
      return multiplier->decision("T").kernel;
    };
    Vector values = A.values;
    EXPECT_EQ(kernel_after(values), "mirrored-blocks");
    for (Number& value : values) value *= 2;
    EXPECT_EQ(kernel_after(values), "mirrored-blocks");
    values[A.row_map[900]] += 0x1p-51L;
    EXPECT_NE(kernel_after(values), "mirrored-blocks");
  }
  const auto misjudged = types.make(in_blocks(3), trying({block_kernels().front().second}));
  expect_exact(in_blocks(3), *misjudged, "N", 60);
  EXPECT_NE(misjudged->decision("N").kernel, "mirrored-blocks");
}

TEST_F(Compress, EveryTypeTakesEveryForm) {
  const Matrix A = grid([](auto row, auto column) { return row == column ? 4 : -1; });
  for (const Types& any :
       {floats(), doubles(), complex_doubles(), mixed(), wide_floats(), integers()}) {
    Draw draw(any.field);
    for (const detail::AnyKernel& kernel :
         std::vector<detail::AnyKernel>{coded(1), sliced(1), classes, mirrored}) {
      const auto multiplier = any.make(A, trying({kernel}));
      for (const int vectors : {1, 3}) {
        Call call = draw_call(draw, A, "C", vectors);
        call.alpha = 2;
        call.beta = -1;
        call.gap = vectors / 3;
        EXPECT_TRUE(matches_reference(A, call, multiplier->apply(call), any.roundoff))
            << any.name << ' ' << detail::traits_of(kernel).name;
      }
    }
  }
}

}  // namespace
}  // namespace rowfold::test
