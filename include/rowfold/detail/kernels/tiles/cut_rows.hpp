// Finishes, within one launch and in a fixed order, the long rows that several spans share.
//
// The span in which such a row ends writes y as for any row. The others leave their parts in a
// workspace. Each then counts itself in, and the last to arrive adds the parts to y.
#pragma once

#include <rowfold/detail/backend/memory.hpp>
#include <rowfold/detail/core/storage.hpp>
#include <rowfold/detail/matrix/operands.hpp>
#include <rowfold/detail/matrix/spans.hpp>
#include <rowfold/detail/parallel/warp.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail {

/// Where a span starts. If that is within a row, the row runs from span `first` to span `last`.
template <class Graph>
struct alignas(16) Boundary {
  typename Graph::Offset position;
  typename Graph::Index row;
  std::uint32_t first, last;

  KOKKOS_FORCEINLINE_FUNCTION bool cuts() const { return first < last; }
};

/// Its position counts from A's first.
template <class Graph>
KOKKOS_FORCEINLINE_FUNCTION Boundary<Graph> boundary_at(const Graph& A, const Spans& spans,
                                                        Coordinate start) {
  const bool cuts = Spans::cuts_a_row(A, start);
  return {static_cast<typename Graph::Offset>(start.position - A.first),
          static_cast<typename Graph::Index>(start.row),
          cuts ? spans.holding(A, start.row, A.row_begin(start.row)) : 0,
          cuts ? spans.holding(A, start.row, A.row_end(start.row)) : 0};
}

template <class Scalar>
struct CutRows {
  /// Room for one span's part of a row, in all the vectors of a pass.
  static constexpr int part_bytes = max_width * greater<int>(sizeof(Scalar), 8);

  Array<unsigned> arrivals;  ///< By a row's first span. Zero between products.
  Array<char> parts;

  void lay_out(Carver& carve, std::int64_t spans) {
    carve(arrivals, spans);
    carve(parts, spans * part_bytes);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool any() const { return arrivals.extent(0) > 0; }

  /// Sums of a wider type than A's may not all fit a span's part.
  template <class Y>
  int most_vectors() const {
    return any() ? part_bytes / static_cast<int>(sizeof(Y)) : max_width;
  }

  template <class Y>
  KOKKOS_FORCEINLINE_FUNCTION Y& part(std::int64_t span, int vector) const {
    return reinterpret_cast<Y*>(&parts(span * part_bytes))[vector];
  }

  /// Called by each of a span's `warps` warps, once it has written its rows and its part.
  /// `boundary(span)` says where a span starts.
  template <class Warp, class Boundaries, class Ops>
  KOKKOS_FORCEINLINE_FUNCTION void arrive(const Warp& warp, std::int64_t span, Boundaries boundary,
                                          unsigned warps, const Ops& ops) const {
    warp.sync();
    // Lane 0 speaks for a row that ends in this span, and lane 1 for one that goes on.
    PerLane<decltype(boundary(span)), Warp> cuts{};
    auto completed = warp.ballot([&](int lane) {
      if (lane > 1) return false;
      const auto cut = cuts[lane] = boundary(span + lane);
      if (!cut.cuts() || (lane == 0 && cut.last > span)) return false;
      return publish_and_count(arrivals(cut.first)) + 1 == (cut.last - cut.first + 1) * warps;
    });
    if (completed == 0) return;
    acquire_published();
    warp.sync();
    for (; completed != 0; completed &= completed - 1) {
      add_parts(warp, warp.read(cuts, lowest_bit(completed)), ops);
    }
  }

  template <class Warp, class Graph, class Ops>
  KOKKOS_FORCEINLINE_FUNCTION void add_parts(const Warp& warp, Boundary<Graph> cut,
                                             const Ops& ops) const {
    using Y = typename Ops::Y;
    // With several vectors, the lanes divide themselves among them.
    constexpr int sharers = Warp::lanes / Ops::width;
    PerLane<Y, Warp> sums{}, old{};
    for (int lane : warp) {
      const int vector = lane % Ops::width;
      if (vector >= ops.vectors()) continue;
      old[lane] = load_fresh(ops.y(cut.row, vector));
      ROWFOLD_UNROLL_BY_4
      for (std::uint32_t span = cut.first + lane / Ops::width; span < cut.last; span += sharers) {
        sums[lane] += load_fresh(part<Y>(span, vector));
      }
    }
    ROWFOLD_UNROLL
    for (int distance = Ops::width; distance < Warp::lanes; distance *= 2) {
      const auto before = sums;
      for (int lane : warp) sums[lane] += warp.read(before, lane ^ distance);
    }
    for (int lane : warp) {
      if (lane < ops.vectors()) ops.y(cut.row, lane) = Y(old[lane] + ops.alpha * sums[lane]);
      if (lane == 0) arrivals(cut.first) = 0;
    }
  }
};

}  // namespace rowfold::detail
