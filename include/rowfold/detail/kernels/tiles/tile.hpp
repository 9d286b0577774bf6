// A tile is the entries that a warp multiplies at once. Its rows are summed in a fixed order, and
// in a time that does not depend on their lengths.
//
// The lanes load a tile striped, so that neighbouring lanes read neighbouring entries and, most
// often, neighbouring elements of x. The products cross over in scratch, so that each lane can add
// up a run of consecutive ones. One scan then carries the sums of rows that span several runs.
#pragma once

#include <rowfold/detail/backend/memory.hpp>
#include <rowfold/detail/core/formats.hpp>
#include <rowfold/detail/core/scalars.hpp>
#include <rowfold/detail/parallel/warp.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail {

/// Entries per lane.
template <class Y>
inline constexpr int run_for = sizeof(Y) > 8 ? 3 : tile_run;

template <class Matrix, class Warp, int Length>
struct Tile {
  static constexpr int size = Warp::lanes * Length;

  /// Entries from the tile's first on, which may be more than it holds. At least one.
  int count;
  /// Entry k * lanes + lane is at [lane][k].
  PerLane<Run<typename Matrix::Scalar, Length>, Warp> values;
  PerLane<Run<typename Matrix::Index, Length>, Warp> columns;

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION static void for_each(const Warp& warp, Body body) {
    for (int lane : warp) {
      ROWFOLD_UNROLL
      for (int k = 0; k < Length; ++k) body(lane, k);
    }
  }

  /// Places past the count repeat the last entry. That takes fewer instructions than to skip them.
  template <class T, class From>
  KOKKOS_FORCEINLINE_FUNCTION void read(const Warp& warp, PerLane<Run<T, Length>, Warp>& into,
                                        const From* first) const {
    for_each(warp, [&](int lane, int k) {
      into[lane][k] = static_cast<T>(
          load<Reuse::never>(stepped(first, lesser(k * Warp::lanes + lane, count - 1))));
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void load_columns(const Warp& warp, const Matrix& A,
                                                std::int64_t position) {
    read(warp, columns, A.entries.data() + position);
  }

  KOKKOS_FORCEINLINE_FUNCTION void load_values(const Warp& warp, const Matrix& A,
                                               std::int64_t position) {
    if (!A.permuted()) return read(warp, values, A.values.data() + position);
    PerLane<Run<typename Matrix::Offset, Length>, Warp> sources;
    read(warp, sources, A.sources.data() + position);
    for_each(warp, [&](int lane, int k) { values[lane][k] = load(A.values(sources[lane][k])); });
  }

  /// The products with one vector, and zeros past the count.
  template <class Ops>
  KOKKOS_FORCEINLINE_FUNCTION PerLane<Run<typename Ops::Y, Length>, Warp> multiply(
      const Warp& warp, const Ops& ops, int vector) const {
    using Y = typename Ops::Y;
    PerLane<Run<Y, Length>, Warp> terms;
    for_each(warp, [&](int lane, int k) {
      const Y term = ops.term(values[lane][k], columns[lane][k], vector);
      terms[lane][k] = k * Warp::lanes < count - lane ? term : Y(0);
    });
    return terms;
  }
};

/// Where rows end within a tile.
template <class Warp, int Length>
struct RowEnds {
  PerLane<unsigned, Warp> bits;  ///< Bit k: a row ends with entry lane * Length + k.
  PerLane<int, Warp> before;     ///< How many rows end in earlier lanes.
  typename Warp::Mask lanes = 0;
  int total = 0;

  KOKKOS_FORCEINLINE_FUNCTION RowEnds(const Warp& warp, const PerLane<unsigned, Warp>& given)
      : bits(given), before{} {
    ROWFOLD_UNROLL
    for (int weight = 1; weight <= Length; weight *= 2) {  // A scan, one binary digit at a time.
      const auto digit =
          warp.ballot([&](int lane) { return (count_bits(bits[lane]) & weight) != 0; });
      for (int lane : warp) before[lane] += weight * count_bits(digit & Warp::below(lane));
      total += weight * count_bits(digit);
      lanes |= digit;
    }
  }
};

/// Leaves the sum of the nth row that ends in this tile at scratch[n]. `carry` is the sum so far of
/// a row that began before the tile; the same is returned for the next one.
template <class Warp, class Y, int Length>
KOKKOS_FORCEINLINE_FUNCTION Y sum_rows(const Warp& warp, PerLane<Run<Y, Length>, Warp> terms,
                                       const RowEnds<Warp, Length>& ends, Y carry, Y* scratch) {
  PerLane<Y, Warp> open;  // The sum of what follows a lane's last row end.
  if (ends.total == 0) {
    for (int lane : warp) {
      open[lane] = terms[lane][0];
      ROWFOLD_UNROLL
      for (int k = 1; k < Length; ++k) open[lane] += terms[lane][k];
    }
    return Y(carry + warp.sum(open));
  }

  warp.sync();
  for (int lane : warp) {
    ROWFOLD_UNROLL
    for (int k = 0; k < Length; ++k) scratch[k * Warp::lanes + lane] = terms[lane][k];
  }
  warp.sync();
  for (int lane : warp) {
    ROWFOLD_UNROLL
    for (int k = 0; k < Length; ++k) terms[lane][k] = scratch[lane * Length + k];
  }
  warp.sync();

  PerLane<int, Warp> reach;  // How far back the nearest lane with a row end is.
  for (int lane : warp) {
    int next = ends.before[lane];
    open[lane] = lane == 0 ? carry : Y(0);
    ROWFOLD_UNROLL
    for (int k = 0; k < Length; ++k) {
      open[lane] += terms[lane][k];
      const bool row_ends = (ends.bits[lane] >> k & 1) != 0;
      if (row_ends) scratch[next] = open[lane];
      next += row_ends ? 1 : 0;
      open[lane] = row_ends ? Y(0) : open[lane];
    }
    reach[lane] = lane - highest_bit((ends.lanes & (Warp::below(lane) * 2 + 1)) | 1);
  }
  ROWFOLD_UNROLL
  for (int distance = 1; distance < Warp::lanes; distance *= 2) {
    const auto before = open;
    for (int lane : warp) {
      const Y earlier = warp.read_before(before, lane, distance);
      if (distance <= reach[lane]) open[lane] += earlier;
    }
  }
  for (int lane : warp) {
    const Y earlier = warp.read_before(open, lane, 1);
    if (lane > 0 && ends.bits[lane] != 0) scratch[ends.before[lane]] += earlier;
  }
  warp.sync();
  return warp.read(open, Warp::lanes - 1);
}

/// Hands `sums` out to the rows from 0 on that are `filled(row)`, and zero to the empty ones among
/// and after them, by `finish(row, sum)`. Stops at `limit`, and returns how many rows it finished.
template <class Warp, class Y, class Filled, class Finish>
KOKKOS_FORCEINLINE_FUNCTION int deal_sums(const Warp& warp, const Y* sums, int count, int limit,
                                          Filled filled, Finish finish) {
  int row = 0;
  for (int done = Warp::lanes; done == Warp::lanes; row += done) {
    const auto takers =
        warp.ballot([&](int lane) { return row + lane < limit && filled(row + lane); });
    const auto rank = [&](int lane) { return count_bits(takers & Warp::below(lane)); };
    done = count_bits(warp.ballot([&](int lane) {
      return row + lane < limit && rank(lane) + (Warp::has(takers, lane) ? 1 : 0) <= count;
    }));
    for (int lane : warp) {
      if (lane < done) finish(row + lane, Warp::has(takers, lane) ? sums[rank(lane)] : Y(0));
    }
    sums += lesser(count, count_bits(takers));
    count -= count_bits(takers);
  }
  return row;
}

/// The same where it may be known that no row is empty.
template <class Warp, class Y, class Filled, class Finish>
KOKKOS_FORCEINLINE_FUNCTION int finish_rows(const Warp& warp, const Y* sums, int count, int limit,
                                            bool all_filled, Filled filled, Finish finish) {
  if (!all_filled) return deal_sums(warp, sums, count, limit, filled, finish);
  for (int lane : warp) {
    ROWFOLD_UNROLL_BY_1
    for (int row = lane; row < count; row += Warp::lanes) finish(row, sums[row]);
  }
  return count;
}

/// For a span without entries.
template <class Warp, class Ops, class Index>
KOKKOS_FORCEINLINE_FUNCTION void finish_empty_rows(const Warp& warp, const Ops& ops, Index first,
                                                   Index last, int first_vector, int last_vector) {
  for (int lane : warp) {
    for (std::int64_t row = std::int64_t{first} + lane; row < last; row += Warp::lanes) {
      for (int vector = first_vector; vector < last_vector; ++vector)
        ops.finish(row, vector, typename Ops::Y(0));
    }
  }
}

/// The carry of each vector from one tile to the next. Lane v holds vector v's.
template <class Y, class Warp, int Width>
class Carries {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Y get(const Warp& warp, int vector) const {
    return Width == 1 ? held_[0] : warp.read(held_, vector);
  }

  KOKKOS_FORCEINLINE_FUNCTION void set(const Warp& warp, int vector, const Y& carry) {
    for (int lane : warp) {
      if (Width == 1 || lane == vector) held_[lane] = carry;
    }
  }

  /// Calls `body(vector, carry)` for each vector in [first, last), in one lane.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(const Warp& warp, int first, int last,
                                            Body body) const {
    for (int lane : warp) {
      if (first <= lane && lane < last) body(lane, held_[lane]);
    }
  }

 private:
  PerLane<Y, Warp> held_{};
};

}  // namespace rowfold::detail
