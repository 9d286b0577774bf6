// Where each span started in the last product. A warp checks its own against A's offsets, and
// searches again if they have moved. So a hint that is out of date costs time, once.
#pragma once

#include <rowfold/detail/core/storage.hpp>
#include <rowfold/detail/matrix/spans.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail {

template <class Graph>
struct SpanHints {
  using Offset = typename Graph::Offset;
  using Index = typename Graph::Index;

  /// Neighbouring warps may rewrite one at once. Even half of the old and half of the new lies
  /// within A's arrays, and is checked like any other.
  struct alignas(sizeof(Offset) + sizeof(Index) > 8 ? 16 : 8) Hint {
    Offset position;
    Index row;

    KOKKOS_FORCEINLINE_FUNCTION Coordinate place() const {
      return {row, static_cast<std::int64_t>(position)};
    }
  };
  struct Ends {
    Hint from, to;
  };

  Spans spans;
  Array<Hint> starts = {};  ///< Without any, `find` always searches.

  KOKKOS_FUNCTION std::int64_t count() const {
    return static_cast<std::int64_t>(starts.extent(0)) - 1;
  }

  KOKKOS_FORCEINLINE_FUNCTION Ends guess(std::int64_t span) const {
    return {load(starts(span)), load(starts(span + 1))};
  }

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION bool holds(const Warp& warp, const Graph& A, std::int64_t span,
                                         const Ends& guessed) const {
    const auto is_wrong = [&](int lane) {
      const Hint own = lane == 0 ? guessed.from : guessed.to;
      return !spans.starts_at(A, span + (lane == 0 ? 0 : 1), own.row, own.position);
    };
    return warp.ballot(is_wrong) == 0;
  }

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION Ends search(const Warp& warp, const Graph& A,
                                          std::int64_t span) const {
    const SpanEnds found = find_span(warp, A, spans, span);
    const Ends ends{hint_of(found.from), hint_of(found.to)};
    for (int lane : warp) {
      if (lane < 2 && count() > 0) starts(span + lane) = lane == 0 ? ends.from : ends.to;
    }
    warp.sync();
    return ends;
  }

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION Ends find(const Warp& warp, const Graph& A, std::int64_t span) const {
    if (count() > 0) {
      const Ends guessed = guess(span);
      if (holds(warp, A, span, guessed)) return guessed;
    }
    return search(warp, A, span);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Hint hint_of(Coordinate place) {
    return {static_cast<Offset>(place.position), static_cast<Index>(place.row)};
  }
};

}  // namespace rowfold::detail
