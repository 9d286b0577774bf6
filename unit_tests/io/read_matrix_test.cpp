// The public call, which gives Views of the caller's types.
#include <rowfold/io.hpp>

#include "files.hpp"
#include "io/writers.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace rowfold::test {
namespace {

using Complex = Kokkos::complex<double>;

class ReadMatrix : public WithFiles {
 protected:
  // The matrix as text, as binary and as compressed binary: each reaches the Views another way.
  std::vector<std::string> in_every_form(const std::string& text) const {
    detail::Output output(path("a.rowfold"));
    write_binary(read(market(text)), output);
    output.commit();
    return {path("a.mtx"), path("a.rowfold"),
            save(compress(contents(path("a.rowfold")), "gzip"), "a.gz")};
  }
};

template <class T, class View>
std::vector<T> elements(const View& view) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return std::vector<T>(host.data(), host.data() + host.size());
}

template <class Matrix>
void expect_example(const Matrix& matrix) {
  EXPECT_EQ(matrix.numRows(), 4);
  EXPECT_EQ(matrix.numCols(), 3);
  EXPECT_EQ(elements<int>(matrix.graph.row_map), (std::vector{0, 1, 2, 2, 2}));
  EXPECT_EQ(elements<int>(matrix.graph.entries), (std::vector{0, 2}));
  EXPECT_EQ(elements<double>(matrix.values), (std::vector{2.0, 5.0}));
}

TEST_F(ReadMatrix, GivesTheTypesAndMemorySpaceAskedFor) {
  using Space = Kokkos::DefaultExecutionSpace::memory_space;
  for (const std::string& file : in_every_form("coordinate real general / 4 3 2 / 2 3 5 / 1 1 2")) {
    SCOPED_TRACE(file);
    expect_example(read_matrix<double>(file));
    expect_example(read_matrix<float, std::int64_t, std::size_t, Space>(file));
  }
}

TEST_F(ReadMatrix, FillsArraysOfManyPieces) {
  constexpr int rows = 40'000;
  std::string text = "coordinate real general\n40000 40000 40000";
  std::vector<int> counting(rows + 1);
  for (int i = 1; i <= rows; ++i) {
    counting[i] = i;
    text += '\n' + std::to_string(i) + ' ' + std::to_string(i) + ' ' + std::to_string(i - 1);
  }
  const std::vector<int> all_but_last(counting.begin(), counting.end() - 1);
  const auto expect_diagonal = [&](const auto& matrix) {
    EXPECT_TRUE(elements<int>(matrix.graph.row_map) == counting);
    EXPECT_TRUE(elements<int>(matrix.graph.entries) == all_but_last);
    EXPECT_TRUE(elements<int>(matrix.values) == all_but_last);
  };
  for (const std::string& file : in_every_form(text)) {
    expect_diagonal(read_matrix<double>(file));
    expect_diagonal(read_matrix<float, std::int64_t, std::size_t>(file));
  }
}

TEST_F(ReadMatrix, GivesEveryFieldAsComplex) {
  const auto expect_values = [&](const char* text, const std::vector<Complex>& values) {
    for (const std::string& file : in_every_form(text)) {
      EXPECT_TRUE(elements<Complex>(read_matrix<Complex>(file).values) == values) << text;
    }
  };
  expect_values("coordinate complex skew-symmetric / 2 2 1 / 2 1 1 2", {{-1, -2}, {1, 2}});
  expect_values("array integer general / 1 2 / 3 / 4", {{3, 0}, {4, 0}});
  expect_values("coordinate pattern symmetric / 2 2 1 / 2 1", {{1, 0}, {1, 0}});
}

TEST_F(ReadMatrix, RefusesWhatTheTypesCannotHold) {
  const auto expect_refusal = [&](const std::string& text, const char* cause) {
    for (const std::string& file : in_every_form(text)) {
      EXPECT_TRUE(
          contains(error_of([&] { read_matrix<float, std::int16_t, std::int8_t>(file); }), cause));
    }
  };
  std::string long_row = "array real general / 1 128";
  for (int i = 0; i < 128; ++i) long_row += " / 1";
  expect_refusal(long_row, "128 entries do not fit the Offset type");
  expect_refusal("coordinate real general / 1 32768 0", "32768 columns do not fit the Ordinal");
  expect_refusal("array real general / 1 1 / 1e39", "too large for float");
  expect_refusal("array complex general / 1 1 / 1 0", "the matrix is complex");
}

}  // namespace
}  // namespace rowfold::test
