// PETSc's binary matrices. PETSc 3.18 wrote the samples, with -ksp_view_mat and -ksp_view_rhs.
#include "files.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

namespace rowfold::test {
namespace {

constexpr std::int64_t matrix_class = 1211216;
constexpr std::int64_t vector_class = 1211214;

const std::string real_sample =
    "real 4x4: (1,1)=4 (1,2)=-1.5 (2,1)=-0.1 (2,2)=5 (2,3)=-1.5 (3,2)=-0.1 (3,3)=6 (3,4)=-1.5 "
    "(4,3)=-0.1 (4,4)=7";
const std::string complex_sample =
    "complex 4x4: (1,1)=4,0.25 (1,2)=-1.5,0 (2,1)=-0.1,0 (2,2)=5,0.25 (2,3)=-1.5,0 (3,2)=-0.1,0 "
    "(3,3)=6,0.25 (3,4)=-1.5,0 (4,3)=-0.1,0 (4,4)=7,0.25";

std::string sample(const std::string& name) {
  return contents(ROWFOLD_IO_SAMPLES "/" + name + ".petsc");
}

template <class Number>
std::string big_endian(const std::vector<Number>& numbers) {
  std::string bytes;
  for (const Number number : numbers) {
    std::string little(sizeof number, '\0');
    std::memcpy(little.data(), &number, sizeof number);
    bytes.append(little.rbegin(), little.rend());
  }
  return bytes;
}
constexpr auto ints = big_endian<std::int32_t>;
constexpr auto longs = big_endian<std::int64_t>;
constexpr auto floats = big_endian<float>;
constexpr auto doubles = big_endian<double>;

struct Sample {
  const char* name;
  const std::string& expected;
  std::size_t vector_bytes;
};
const Sample samples[] = {{"int32-real", real_sample, 8 + 32},
                          {"int64-real", real_sample, 16 + 32},
                          {"int32-complex", complex_sample, 8 + 64},
                          {"int64-complex", complex_sample, 16 + 64}};

class Petsc : public WithFiles {
 protected:
  std::string read_as(const std::string& words, const std::string& bytes) const {
    return describe(detail::read_file(words + save(bytes)));
  }
};

/// All of a tridiagonal matrix but its 3 * rows - 2 values.
std::string tridiagonal(int rows) {
  std::vector<std::int32_t> lengths(rows), columns;
  for (int row = 0; row < rows; ++row) {
    for (int col = std::max(row - 1, 0); col < std::min(row + 2, rows); ++col, ++lengths[row]) {
      columns.push_back(col);
    }
  }
  return ints({matrix_class, rows, rows, 3 * rows - 2}) + ints(lengths) + ints(columns);
}

template <class Number = double>
std::vector<Number> noise(int count) {
  std::vector<Number> numbers;
  for (int i = 1; i <= count; ++i) numbers.push_back(static_cast<Number>(std::sin(i * i)));
  return numbers;
}

TEST_F(Petsc, EveryConfigurationIsKnownByItsContent) {
  for (const auto& [name, expected, vector_bytes] : samples) {
    const std::string both = sample(name);
    const std::string matrix = both.substr(0, both.size() - vector_bytes);
    const std::string vector = both.substr(matrix.size());
    for (const std::string& bytes : {both, matrix, vector + matrix, both + vector + both}) {
      EXPECT_EQ(describe(read(bytes)), expected) << name;
      EXPECT_EQ(describe(read_from_pipe(bytes)), expected) << name;
      EXPECT_EQ(describe(read(compress(bytes, "xz"))), expected) << name;
    }
  }
}

TEST_F(Petsc, WithoutAMatrixTheFirstVectorIsOneColumn) {
  const std::string vector = ints({vector_class, 2}) + doubles({3, 0});
  for (const std::string& more : {std::string(), vector, doubles({0.5}) + vector}) {
    EXPECT_EQ(describe(read(vector + more)), "real 2x1: (1,1)=3 (2,1)=0");
  }
  EXPECT_TRUE(read(vector).from_array);
  EXPECT_EQ(describe(read(longs({vector_class, 1}) + doubles({3, 4}))), "complex 1x1: (1,1)=3,4");
  EXPECT_TRUE(contains(refusal(ints({1211218, 1, 0})), "holds no matrix"));
}

TEST_F(Petsc, BareNumbersMayFollowAMatrix) {
  for (const auto& [name, expected, vector_bytes] : samples) {
    const std::string matrix = sample(name).substr(0, sample(name).size() - vector_bytes);
    for (const int count : {1, 3, 11, 20, 100}) {
      const std::string integers = name[3] == '3' ? ints(std::vector<std::int32_t>(count, 7))
                                                  : longs(std::vector<std::int64_t>(count, 7));
      EXPECT_EQ(describe(read(matrix + integers)), expected) << name << count;
      EXPECT_EQ(describe(read(matrix + doubles(noise(count)))), expected) << name << count;
    }
  }
  // With no order in the values, a few numbers or one for each row are still no imaginary parts.
  for (const int more : {5, 50}) {
    EXPECT_EQ(read(tridiagonal(50) + doubles(noise(148 + more))).values, noise(148));
  }
}

TEST_F(Petsc, AnUnclearFieldMustBeNamed) {
  for (const int count : {200, 300}) {
    const std::string bytes = tridiagonal(50) + doubles(noise(count));
    EXPECT_TRUE(contains(refusal(bytes), "name it real:" + path("a.mtx") + " or complex:"));
    EXPECT_EQ(detail::read_file("real:" + save(bytes)).values, noise(148));
  }
  EXPECT_EQ(detail::read_file("complex:" + path("a.mtx")).values, noise(296));
  // As many bare numbers as entries end where a complex matrix would.
  const std::string symmetric = tridiagonal(50) + doubles(std::vector(148, 2.0));
  EXPECT_TRUE(contains(refusal(symmetric + doubles(noise(148))), "ambiguous"));
}

TEST_F(Petsc, AComplexMatrixThatIsCutShortIsNotTakenForAReal) {
  std::vector<double> values(2 * 148);
  for (int i = 0; i < 148; ++i) values[2 * i] = i % 3 == 0 ? 4 : -1;
  for (std::size_t kept = 149; kept < values.size(); ++kept) {
    EXPECT_TRUE(
        contains(refusal(tridiagonal(50) + doubles(values).substr(0, 8 * kept)), "cut short"));
  }
}

TEST_F(Petsc, SinglePrecisionIsReadOnlyIfNamed) {
  const std::string one = ints({matrix_class, 1, 1, 1, 1, 0});
  std::vector<float> no_imaginary_parts = noise<float>(56);
  for (int i = 1; i < 56; i += 2) no_imaginary_parts[i] = 0;
  for (const std::string& bytes :
       {one + floats({4}), one + floats({4, 0.25}), one + floats({3.9F, 0}),
        tridiagonal(10) + floats(noise<float>(56)), tridiagonal(10) + floats(no_imaginary_parts)}) {
    EXPECT_TRUE(contains(refusal(bytes), "single precision; to say how it is to be read"));
  }
  EXPECT_EQ(read_as("single:", one + floats({4})), "real 1x1: (1,1)=4");
  EXPECT_EQ(read_as("single:", one + floats({4, 0.25})), "complex 1x1: (1,1)=4,0.25");
  EXPECT_EQ(read_as("double:", one + floats({2, 2})), "real 1x1: (1,1)=2.000000476837158");
}

TEST_F(Petsc, QuadruplePrecisionIsRefused) {
  const std::string two = ints({matrix_class, 2, 2, 2, 1, 1, 0, 1});
  const std::string one = longs({0x3FFF'0000'0000'0000, 0}),
                    four = longs({0x4001'0000'0000'0000, 0});
  const std::string third = longs({0x3FFD'5555'5555'5555, 0x5555'5555'5555'5555});
  for (const std::string& values : {one + four, third + one, one + third + four + third}) {
    EXPECT_TRUE(contains(refusal(two + values), "quadruple precision"));
  }
  EXPECT_EQ(read_as("double:", two + one + four), "complex 2x2: (1,1)=1.9375,0 (2,2)=2.125,0");
}

TEST_F(Petsc, UsualDoublesRaiseNoDoubt) {
  const std::vector<double (*)(double, int)> kinds{
      [](double x, int) { return x; },
      [](double x, int) -> double { return static_cast<float>(x); },
      [](double x, int scale) { return std::round(std::ldexp(x, scale)); },
      [](double x, int scale) { return std::ldexp(std::round(9 * x), -scale); },
      [](double x, int scale) { return std::round(1000 * x) / (scale + 1); },
      [](double x, int scale) { return std::round(24 + 7 * x) + 0.01 * scale; },
      [](double x, int scale) { return std::sqrt(scale) * (1 + 1e-15 * x); }};
  for (const auto kind : kinds) {
    for (int scale = 0; scale < 50; ++scale) {
      std::vector<double> values = noise(148);
      for (double& value : values) value = kind(value, scale);
      EXPECT_EQ(read(tridiagonal(50) + doubles(values)).values, values);
    }
  }
}

TEST_F(Petsc, AnUpperTriangleMustBeNamed) {
  const std::string upper =
      ints({matrix_class, 2, 2, 3, 2, 1, 0, 1, 1}) + doubles({1, 0, 2, 3, 4, 0});
  EXPECT_TRUE(contains(refusal(upper), "ambiguous"));
  EXPECT_TRUE(contains(refusal(upper), " or symmetric:" + path("a.mtx")));
  EXPECT_EQ(read_as("general:", upper), "complex 2x2: (1,1)=1,0 (1,2)=2,3 (2,2)=4,0");
  EXPECT_TRUE(contains(read_as("symmetric:", upper), "(1,2)=2,3 (2,1)=2,3 "));
  EXPECT_TRUE(contains(read_as("complex:hermitian:", upper), "(1,2)=2,3 (2,1)=2,-3 "));
  for (const auto& [word, entries] :
       {std::pair("general:", 3), {"symmetric:", 4}, {"general:", 3}}) {
    EXPECT_EQ(detail::read_file_cached(word + save(upper), {}).nnz(), entries);
  }
  EXPECT_TRUE(contains(error_of([&] { detail::read_file_cached(save(upper), {}); }), "ambiguous"));
}

// PETSc 3.18 saved this one as mpisbaij, with blocks of 2, from two ranks.
TEST_F(Petsc, DiagonalBlocksAreSavedWhole) {
  EXPECT_TRUE(contains(refusal(sample("sbaij")), "ambiguous"));
  EXPECT_EQ(read_as("symmetric:", sample("sbaij")),
            "real 4x4: (1,1)=4 (1,2)=-0.1 (1,3)=0 (1,4)=0 (2,1)=-0.1 (2,2)=5 (2,3)=-0.3 (2,4)=0 "
            "(3,1)=0 (3,2)=-0.3 (3,3)=6 (3,4)=-0.5 (4,1)=0 (4,2)=0 (4,3)=-0.5 (4,4)=7");
}

TEST_F(Petsc, WhatCannotBeATriangleNeedsNoWordAndTakesNone) {
  const std::string diagonal = ints({matrix_class, 2, 2, 2, 1, 1, 0, 1}) + doubles({1, 2});
  const std::string lower = ints({matrix_class, 2, 2, 2, 1, 1, 0, 0}) + doubles({1, 2});
  EXPECT_EQ(describe(read(diagonal)), read_as("symmetric:", diagonal));
  EXPECT_EQ(describe(read(lower)), "real 2x2: (1,1)=1 (2,1)=2");
  EXPECT_TRUE(contains(error_of([&] { read_as("symmetric:", lower); }), "not the upper triangle"));
  for (const std::string& other : {market("array real general / 1 1 / 1"),
                                   contents(ROWFOLD_IO_SAMPLES "/version-1.rowfold")}) {
    EXPECT_TRUE(contains(error_of([&] { read_as("symmetric:", other); }), "only a PETSc file"));
  }
}

TEST_F(Petsc, ADenseMatrixIsStoredRowByRow) {
  const detail::FileMatrix matrix = read(ints({matrix_class, 2, 2, -1}) + doubles({1, 2, 0, 4}));
  EXPECT_EQ(describe(matrix), "real 2x2: (1,1)=1 (1,2)=2 (2,1)=0 (2,2)=4");
  EXPECT_TRUE(matrix.from_array);
}

TEST_F(Petsc, TheFirstMatrixIsReadAndItsRowsAreSorted) {
  const std::string first = ints({matrix_class, 2, 3, 2, 0, 2, 2, 0}) + doubles({5, 6});
  const std::string index_set = ints({1211218, 2, 1, 0});
  EXPECT_EQ(describe(read(first + index_set + sample("int32-real"))), "real 2x3: (2,1)=6 (2,3)=5");
  EXPECT_EQ(describe(read(ints({matrix_class, 1, 1, 0, 0, vector_class, 1}) + doubles({1, 2}))),
            "real 1x1:");
}

TEST_F(Petsc, AFileCutWithinItsMatrixIsRefused) {
  for (const auto& [name, expected, vector_bytes] : samples) {
    const std::string whole = sample(name);
    const std::size_t matrix_end = whole.size() - vector_bytes;
    for (std::size_t size = 8; size < matrix_end; ++size) {
      // From half of its values on, so small a complex matrix may be a real one and bare numbers.
      if (expected == complex_sample && size >= matrix_end - 80 && size % 4 == 0) continue;
      EXPECT_TRUE(contains(refusal(whole.substr(0, size)), "cut short")) << name << size;
    }
  }
}

TEST_F(Petsc, AFaultIsNamed) {
  // These five floats and their vector are as long as five doubles.
  const std::string single = ints({matrix_class, 3, 3, 5, 2, 2, 1, 0, 1, 1, 2, 2}) +
                             floats({1, 2, 3, 4, 5}) + ints({vector_class, 3}) + floats({1, 1, 1});
  std::string bad_checksum = compress(
      sample("int32-real") + std::string(ints({1211221})) + std::string(300'000, 'x'), "gzip");
  bad_checksum[bad_checksum.size() - 8] ^= 1;
  for (const auto& [bytes, cause] : Members{
           {ints({matrix_class, 1, 2, 1, 1, 2}) + doubles({7}),
            "column indices is 2, outside 0 to 1"},
           {ints({matrix_class, 1, 2, 1, 2, 0}) + doubles({7}), "row lengths add up to 2"},
           {ints({matrix_class, 2, 2, 1, 2, -1, 0}) + doubles({7}), "row lengths is -1"},
           {ints({matrix_class, -1, 1, 0}), "the row count -1 is negative"},
           {single, "single precision"},
           {bad_checksum, "damaged or cut short"},
       }) {
    EXPECT_TRUE(contains(refusal(bytes), cause));
  }
}

// Believing any of these would end in std::bad_alloc.
TEST_F(Petsc, AHeaderIsNotTrustedWithAnAllocation) {
  for (const auto& [bytes, cause] : Members{
           {longs({matrix_class, 1L << 31, 1, 1L << 31}), "above the limit of 2147483647"},
           {longs({matrix_class, 1, 1L << 31, 1}), "above the limit of 2147483647"},
           {longs({matrix_class, 1, 1, 1L << 60}), "above the limit of 281474976710656"},
           {ints({matrix_class, INT32_MAX, INT32_MAX, -1}), "above the limit of 281474976710656"},
           {ints({matrix_class, INT32_MAX, 0, -1}), "rows may outnumber entries"},
           {longs({matrix_class, INT32_MAX, 1, 1L << 47}), "ends within its row lengths"},
           {ints({matrix_class, 10'000'000, 10'000'000, -1}), "ends within its values"},
           {longs({vector_class, 1L << 47}), "above the limit of 2147483647"},
           {longs({vector_class, INT32_MAX}), "ends within its values"},
       }) {
    EXPECT_TRUE(contains(refusal(bytes), cause));
  }
}

}  // namespace
}  // namespace rowfold::test
