// Cuthill and McKee's order of a square pattern: breadth first, and within a level by each node's
// earliest neighbour in the level before. Neighbours on a mesh then get nearby numbers. The result
// does not depend on the threads' timing.
#pragma once

#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/parallel/launch.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail {

struct Ordering {
  /// The node at each place, and the place of each node.
  Array<int> node, place;

  void lay_out(Carver& carve, std::int64_t rows) {
    carve(node, rows);
    carve(place, rows);
  }

  KOKKOS_FUNCTION void put(std::int64_t which, std::int64_t where) const {
    node(where) = static_cast<int>(which);
    place(which) = static_cast<int>(where);
  }
};

/// Each node belongs to the least claim on it, which is a neighbour's place and the entry's number.
template <class Graph>
struct Search {
  static constexpr std::int64_t unclaimed = INT64_MAX;

  Graph A;
  Ordering ordering;
  Array<std::int64_t> claims;
  /// The places of the present level.
  std::int64_t begin = 0, end = 0;

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_neighbour(std::int64_t i, Body body) const {
    const std::int64_t row = ordering.node(begin + i), first = A.row_begin(row);
    for (std::int64_t k = 0, length = A.row_length(row); k < length; ++k)
      body(A.column(first + k), (begin + i) << 32 | k);
  }
};

template <class Graph>
struct ClaimNeighbours : Search<Graph> {
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    this->for_each_neighbour(i, [&](std::int64_t node, std::int64_t claim) {
      if (claim < this->claims(node)) Kokkos::atomic_fetch_min(&this->claims(node), claim);
    });
  }
};

template <class Graph>
struct PlaceClaimed : Search<Graph> {
  using value_type = std::int64_t;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& count, bool final) const {
    this->for_each_neighbour(i, [&](std::int64_t node, std::int64_t claim) {
      if (this->claims(node) != claim) return;
      if (final) this->ordering.put(node, this->end + count);
      ++count;
    });
  }
};

/// Places the first `most` nodes that have none yet, and at least that many entries.
template <class Graph>
struct PlaceUnreached : Search<Graph> {
  using value_type = std::int64_t;

  std::int64_t most, least_entries;

  KOKKOS_FUNCTION void operator()(std::int64_t node, std::int64_t& count, bool final) const {
    if (this->claims(node) != this->unclaimed || this->A.row_length(node) < least_entries) return;
    if (final && count < most) {
      this->ordering.put(node, this->end + count);
      this->claims(node) = -1;
    }
    ++count;
  }
};

/// False if a level has more than `widest` nodes, as soon happens unless the pattern is a mesh's,
/// or if the search is set to need more than `levels_left` levels.
template <class Exec, class Graph>
bool find_ordering(const Exec& exec, const Graph& A, const Ordering& ordering, std::int64_t widest,
                   std::int64_t levels_left) {
  // Each piece costs a pass over the rows. What is left keeps its order.
  constexpr int most_pieces = 8, young_levels = 32;
  const char* label = "rowfold::reorder::search";
  Search<Graph> search{A, ordering, {}};
  const Storage<Exec> storage(exec, label, [&](Carver& carve) { carve(search.claims, A.rows); });
  fill(exec, search.claims, search.unclaimed);
  for (int piece = 0; piece < most_pieces && search.end < A.rows; ++piece) {
    search.begin = search.end;
    search.end +=
        lesser<std::int64_t>(scan(label, exec, A.rows, PlaceUnreached<Graph>{search, 1, 2}), 1);
    for (std::int64_t level = 0; search.begin < search.end; ++level, --levels_left) {
      const std::int64_t size = search.end - search.begin;
      const bool crawls = level == young_levels && 4 * levels_left * size < A.rows - search.end;
      if (size > widest || levels_left == 0 || crawls) return false;
      for_each_index(label, exec, size, ClaimNeighbours<Graph>{search});
      const std::int64_t found = scan(label, exec, size, PlaceClaimed<Graph>{search});
      search.begin = search.end;
      search.end += found;
    }
  }
  scan(label, exec, A.rows, PlaceUnreached<Graph>{search, A.rows, 0});
  return true;
}

}  // namespace rowfold::detail
