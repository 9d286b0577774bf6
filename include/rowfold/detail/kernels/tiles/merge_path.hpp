// merge-path: equal shares of rows plus entries, found by search at each call. It needs no plan,
// so it is what a call without a handle runs on a GPU.
//
// A warp walks its span a tile at a time. It stages the tile's row ends and products in scratch,
// sums them by segments, and writes the rows in order. With no memory for partial sums, long rows
// are scaled by an earlier launch and added to with atomics.
#pragma once

#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/kernels/tiles/merge_scatter.hpp>
#include <rowfold/detail/kernels/tiles/parameters.hpp>
#include <rowfold/detail/kernels/tiles/tile.hpp>
#include <rowfold/detail/matrix/long_rows.hpp>
#include <rowfold/detail/matrix/spans.hpp>
#include <rowfold/detail/matrix/statistics.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail {

/// How much a tile loads before it sums.
enum class Staging {
  fixed,  ///< A full tile of row offsets and of entries, so that no load waits for another.
  exact,  ///< Row offsets until the tile's share is known, and then just that share of entries.
};

template <class Matrix, class Ops, Staging staging>
struct MergePathKernel {
  using Y = typename Ops::Y;
  static constexpr int run = lesser(run_for<Y>, merge_run);

  /// A tile ends when it is full of entries or full of rows.
  template <class Warp>
  struct Scratch {
    static constexpr int size = Warp::lanes * run;
    Y sums[size];
    unsigned end_bits[Warp::lanes];
    std::int16_t row_ends[size];
  };

  Matrix A;
  Spans spans;
  Ops ops;

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Warp& warp, std::int64_t span,
                                              Scratch<Warp>& scratch) const {
    constexpr int size = Scratch<Warp>::size;
    const auto [from, to] = find_span(warp, A, spans, span);
    const bool ends_within_a_row = Spans::cuts_a_row(A, to);
    auto rows_left = static_cast<int>(to.row - from.row);
    auto entries_left = static_cast<int>(to.position - from.position);
    Coordinate at = from;
    Carries<Y, Warp, Ops::width> carries;

    while (rows_left > 0 || entries_left > 0) {
      Tile<Matrix, Warp, run> tile{};
      tile.count = lesser(entries_left, size);
      const auto load_entries = [&] {
        if (tile.count == 0) return;
        tile.load_columns(warp, A, at.position);
        tile.load_values(warp, A, at.position);
      };
      if (staging == Staging::fixed) load_entries();
      const int rows = stage_row_ends(warp, at, rows_left, tile.count, scratch);
      if (rows == size) tile.count = scratch.row_ends[size - 1];
      if (staging == Staging::exact) load_entries();

      const RowEnds<Warp, run> ends(warp, mark_row_ends(warp, rows, scratch));
      for (int vector = 0; vector < ops.vectors(); ++vector) {
        const auto terms = tile.multiply(warp, ops, vector);
        carries.set(warp, vector,
                    sum_rows(warp, terms, ends, carries.get(warp, vector), scratch.sums));
        write_rows(warp, at.row, rows, ends.total, vector, scratch);
      }
      at = {at.row + rows, at.position + tile.count};
      rows_left -= rows;
      entries_left -= tile.count;
    }

    if (ends_within_a_row) {
      carries.for_each(warp, 0, ops.vectors(),
                       [&](int vector, const Y& part) { ops.add(at.row, vector, part); });
    }
  }

  /// Returns how many rows end within the next `count` entries.
  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION int stage_row_ends(const Warp& warp, Coordinate at, int rows_left,
                                                 int count, Scratch<Warp>& scratch) const {
    const auto* offsets = A.row_map.data() + at.row + 1;
    const auto origin = static_cast<typename Matrix::Offset>(at.position);
    PerLane<Run<int, run>, Warp> ends;
    const auto load_ends = [&](int k) {
      for (int lane : warp) {
        ends[lane][k] = k * Warp::lanes < rows_left - lane
                            ? static_cast<int>(load((offsets + lane)[k * Warp::lanes]) - origin)
                            : count + 1;
      }
    };
    if (staging == Staging::fixed) {
      ROWFOLD_UNROLL
      for (int k = 0; k < run; ++k) load_ends(k);
    }
    warp.sync();
    for (int lane : warp) scratch.end_bits[lane] = 0;
    int rows = 0;
    ROWFOLD_UNROLL
    for (int k = 0; k < run; ++k) {
      if (rows < k * Warp::lanes) break;
      if (staging == Staging::exact) load_ends(k);
      for (int lane : warp) {
        scratch.row_ends[k * Warp::lanes + lane] = static_cast<std::int16_t>(ends[lane][k]);
      }
      rows += count_bits(warp.ballot([&](int lane) { return ends[lane][k] <= count; }));
    }
    warp.sync();
    return rows;
  }

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION PerLane<unsigned, Warp> mark_row_ends(const Warp& warp, int rows,
                                                                    Scratch<Warp>& scratch) const {
    for (int lane : warp) {
      ROWFOLD_UNROLL_BY_1
      for (int row = lane; row < rows; row += Warp::lanes) {
        // An empty row marks again the entry that ended the row before it, if that is in the tile.
        const auto end = static_cast<unsigned>(scratch.row_ends[row]);
        if (end > 0) set_bits_in_warp(scratch.end_bits[(end - 1) / run], 1U << (end - 1) % run);
      }
    }
    warp.sync();
    PerLane<unsigned, Warp> bits;
    for (int lane : warp) bits[lane] = scratch.end_bits[lane];
    return bits;
  }

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void write_rows(const Warp& warp, std::int64_t first_row, int rows,
                                              int sums, int vector,
                                              const Scratch<Warp>& scratch) const {
    const auto finish = [&](int row, const Y& sum) {
      // A long row is longer than a tile, so it can only be a tile's first.
      if (row == 0 && A.row_length(first_row) > spans.long_row) {
        ops.add(first_row, vector, sum);
      } else {
        ops.finish(first_row + row, vector, sum);
      }
    };
    const auto filled = [&](int row) {
      return scratch.row_ends[row] > (row > 0 ? scratch.row_ends[row - 1] : 0);
    };
    finish_rows(warp, scratch.sums, sums, rows, sums == rows, filled, finish);
  }
};

template <class Exec, class Matrix, Staging staging>
class BasicMergePath : public Kernel {
  static constexpr int long_row = 1024;

 public:
  BasicMergePath(const Exec&, const Matrix&, const Statistics& statistics,
                 const MergePath& parameters)
      : spans_{parameters.span, statistics.longest > long_row ? long_row : INT64_MAX} {}

  template <class Ops>
  void apply(const Exec& exec, const Matrix& A, const Ops& ops) const {
    static const std::string label = "rowfold::merge-path";
    if (spans_.long_row == long_row) scale_long_rows(exec, A.graph(), long_row, ops);
    for_each_warp(label, exec, spans_.count(A.rows, A.nnz()),
                  MergePathKernel<Matrix, Ops, staging>{A, spans_, ops});
  }

  template <class Ops>
  void scatter(const Exec& exec, const Matrix& A, const Ops& ops) const {
    static const std::string label = "rowfold::merge-path::scatter";
    scatter_by_warps(label, exec, A, {Spans{spans_.length, 0}}, ops);
  }

 private:
  Spans spans_;  ///< If A had no long row, none is cut, which saves a launch.
};

template <class Exec, class Matrix>
class Built<MergePath, Exec, Matrix> : public BasicMergePath<Exec, Matrix, Staging::fixed> {
 public:
  using BasicMergePath<Exec, Matrix, Staging::fixed>::BasicMergePath;
};

}  // namespace rowfold::detail
