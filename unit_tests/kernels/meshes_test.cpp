// What a packed plan finds in a mesh's matrix: blocks that nobody declared, and a better order.
#include <support/reference.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

namespace rowfold::test {
namespace {

using detail::PackedBlocks;
using detail::Reordered;
using detail::Sell;
using testing::HasSubstr;
using testing::Not;

/// Each entry of `nodes` becomes a dense block.
Matrix in_blocks(const Matrix& nodes, int height, int width) {
  Matrix A{0, nodes.cols * width};
  for (std::int64_t row = 0; row < nodes.rows * height; ++row) {
    std::vector<std::int64_t> columns;
    for (std::int64_t k = nodes.row_map[row / height]; k < nodes.row_map[row / height + 1]; ++k) {
      for (int j = 0; j < width; ++j) columns.push_back(nodes.entries[k] * width + j);
    }
    A.add_row(columns);
  }
  return A;
}

/// Five-point grids, of which every 97th node stands alone, in random order.
Matrix shuffled_grids(std::int64_t nodes, std::int64_t pieces) {
  constexpr std::int64_t side = 200;
  std::vector<std::int64_t> name(nodes), node_named(nodes);
  std::iota(name.begin(), name.end(), 0);
  std::shuffle(name.begin(), name.end(), std::mt19937_64(nodes));
  for (std::int64_t node = 0; node < nodes; ++node) node_named[name[node]] = node;
  Matrix A{0, nodes};
  for (const std::int64_t node : node_named) {
    std::vector<std::int64_t> columns{name[node]};
    for (const std::int64_t other : {node - side, node - 1, node + 1, node + side}) {
      const bool linked = 0 <= other && other < nodes && node % 97 != 0 && other % 97 != 0 &&
                          other * pieces / nodes == node * pieces / nodes;
      if (linked) columns.push_back(name[other]);
    }
    A.add_row(columns);
  }
  return A;
}

class Meshes : public testing::Test {
 protected:
  /// Before a refresh and after it.
  Decision expect_right(const Matrix& pattern, const Method& method, const char* mode = "N") {
    Matrix A = draw.with_values(pattern);
    const auto multiplier = doubles().make(A, method);
    for (int round = 0; round < 2;
         ++round, multiplier->set_values((A = draw.with_values(A)).values)) {
      Call call = draw_call(draw, A, mode);
      call.alpha = 2;
      call.beta = round;
      EXPECT_TRUE(matches_reference(A, call, multiplier->apply(call), doubles().roundoff));
    }
    return multiplier->decision(mode);
  }

  Draw draw{Field::real, 3};
};

TEST_F(Meshes, BlocksOfAnyShapeKeepOneColumnEach) {
  const Matrix nodes = draw.matrix(std::vector<std::int64_t>(130, 9), 400);
  for (const auto& [height, width] :
       {std::pair(2, 2), {3, 3}, {4, 4}, {5, 5}, {6, 6}, {3, 6}, {6, 3}, {4, 1}}) {
    SCOPED_TRACE(testing::Message() << height << " x " << width);
    const Matrix A = in_blocks(nodes, height, width);
    const std::size_t values_and_map = A.entries.size() * (sizeof(double) + sizeof(int));
    const std::size_t columns = A.entries.size() / height / (width > 1 ? 2 : 1) * sizeof(int);
    EXPECT_LT(expect_right(A, trying({PackedBlocks()})).extra_bytes,
              values_and_map + columns + 2500);
    expect_right(A, trying({PackedBlocks()}), "T");
    for (const int lanes : {4, 16}) {
      const Method live = trying({detail::TeamPerGroup{{}, lanes}});
      EXPECT_LT(expect_right(A, live).extra_bytes, 2 * columns + 12 * A.rows + 500);
      expect_right(A, live, "T");
    }
  }
}

TEST_F(Meshes, AreReorderedPieceByPiece) {
  for (const std::int64_t pieces : {1, 2}) {
    const Decision decision =
        expect_right(shuffled_grids(60'000, pieces), trying({Reordered<Sell>()}));
    EXPECT_EQ(decision.kernel, "sell");
    EXPECT_THAT(decision.reason, Not(HasSubstr("reordering does not pay")));
  }
  const Matrix solid = in_blocks(shuffled_grids(8'000, 1), 3, 3);
  EXPECT_THAT(expect_right(solid, trying({Reordered<PackedBlocks>()})).reason,
              Not(HasSubstr("reordering does not pay")));
}

TEST_F(Meshes, KeepTheirOrderIfTheSearchWouldTakeTooLong) {
  for (const std::int64_t levels : {40, 200}) {  // It foresees the first, and runs into the second.
    Reordered<Sell> hasty;
    hasty.most_levels = levels;
    EXPECT_THAT(expect_right(shuffled_grids(60'000, 1), trying({hasty})).reason,
                HasSubstr("reordering does not pay"));
  }
}

TEST_F(Meshes, OtherPatternsKeepTheirOrder) {
  const Matrix random = draw.matrix(std::vector<std::int64_t>(20'000, 5), 20'000);
  for (const Matrix& A : {random, shuffled_grids(60'000, 100)}) {
    EXPECT_THAT(expect_right(A, trying({Reordered<Sell>()})).reason,
                HasSubstr("reordering does not pay"));
  }
}

}  // namespace
}  // namespace rowfold::test
