// Deals the entries of a slice's rows into steps. Measuring and filling a slice both walk it so.
#pragma once

#include <rowfold/detail/core/scalars.hpp>
#include <rowfold/detail/parallel/warp.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <limits>

namespace rowfold::detail {

/// The rows of one slice, and the two ways to deal their entries into steps.
template <class Matrix, class Warp>
struct SliceRows {
  using Mask = typename Warp::Mask;
  static constexpr int none = std::numeric_limits<int>::max();

  const Matrix& A;
  const Warp& warp;
  PerLane<std::int64_t, Warp> next, end;
  /// What each lane took in the last step; nothing if its bit in the step's mask was clear.
  PerLane<int, Warp> column;

  template <class Sliced>
  KOKKOS_FUNCTION SliceRows(const Matrix& matrix, const Warp& lanes, const Sliced& pattern,
                            std::int64_t slice)
      : A(matrix), warp(lanes) {
    for (int lane : warp) {
      const std::int64_t row = pattern.row_at(slice * Warp::lanes + lane);
      next[lane] = row < A.rows ? A.row_begin(row) : 0;
      end[lane] = row < A.rows ? A.row_end(row) : 0;
    }
  }

  KOKKOS_FUNCTION int least(const PerLane<int, Warp>& values) const {
    return warp.reduce(values, [](int a, int b) { return lesser(a, b); });
  }

  /// Takes the next entries: those on the leftmost diagonal, or else one from every row. Returns
  /// the lanes that took one.
  KOKKOS_FUNCTION Mask step(bool diagonal, int& base) {
    PerLane<int, Warp> key;
    for (int lane : warp) {
      column[lane] = next[lane] < end[lane] ? static_cast<int>(A.column(next[lane])) : int{none};
      key[lane] = column[lane] != none && diagonal ? column[lane] - lane : column[lane];
    }
    base = least(key);
    const Mask mask = warp.ballot(
        [&](int lane) { return key[lane] != none && (!diagonal || key[lane] == base); });
    for (int lane : warp) next[lane] += Warp::has(mask, lane) ? 1 : 0;
    return mask;
  }
};

}  // namespace rowfold::detail
