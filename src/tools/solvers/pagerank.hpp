// PageRank by power iteration. Row i of the walk holds the chances of leaving vertex i.
#pragma once

#include <rowfold/detail/parallel/launch.hpp>

#include "policy/payback.hpp"
#include "tools/solvers/multiplier.hpp"

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::solvers {

inline constexpr double damping = 0.85;

struct RankSums {
  double change = 0;    ///< In the 1-norm.
  double stranded = 0;  ///< The rank of vertices that have no links.

  KOKKOS_FUNCTION void merge(const RankSums& other) {
    change += other.change;
    stranded += other.stranded;
  }
};

struct NextRanks {
  Vector<int> row_map;
  Vector<double> ranks, by_links;
  double by_chance;

  KOKKOS_FUNCTION void operator()(std::int64_t vertex, RankSums& sums) const {
    const double rank = by_links(vertex) + by_chance;
    const double change = rank - ranks(vertex);
    sums.merge({change < 0 ? -change : change, row_map(vertex) == row_map(vertex + 1) ? rank : 0});
    ranks(vertex) = rank;
  }
};

/// Returns the number of iterations. Each shrinks the change by the damping or more, so it ends.
inline std::int64_t page_rank(const Matrix<double>& walk, Multiplier<double>& transposed,
                              const Vector<double>& ranks, const Vector<double>& by_links) {
  constexpr double tolerance = 1e-8;
  const std::int64_t vertices = walk.numRows();
  const auto next_ranks = [&](double spread) {
    const NextRanks kernel{walk.graph.row_map, ranks, by_links,
                           spread / static_cast<double>(vertices)};
    return detail::reduce<RankSums>("pagerank::next_ranks", Exec(), vertices, kernel);
  };
  if (vertices == 0) return 0;
  Kokkos::deep_copy(by_links, 0);
  RankSums sums = next_ranks(1);
  double first_change = 0;
  for (std::int64_t iterations = 1;; ++iterations) {
    transposed.apply(damping, ranks, 0, by_links);
    sums = next_ranks(1 - damping + damping * sums.stranded);
    if (sums.change < tolerance) return iterations;
    if (iterations == 1) first_change = sums.change;
    transposed.expect(
        policy::iterations_left(iterations - 1, first_change, sums.change, tolerance));
  }
}

}  // namespace rowfold::solvers
