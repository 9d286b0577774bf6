// checked-tiles: tiles for a pattern that may change. It reads A's own offsets and columns, and
// keeps only hints of where its spans start.
//
// A warp starts to load where its hints point, and checks them while the loads are on their way.
#pragma once

#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/kernels/tiles/cut_rows.hpp>
#include <rowfold/detail/kernels/tiles/merge_scatter.hpp>
#include <rowfold/detail/kernels/tiles/parameters.hpp>
#include <rowfold/detail/kernels/tiles/tiles.hpp>
#include <rowfold/detail/matrix/span_hints.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace rowfold::detail {

template <class Matrix, class Ops>
struct CheckedTilesKernel {
  using Y = typename Ops::Y;
  using Index = typename Matrix::Index;
  using Offset = std::make_signed_t<typename Matrix::Offset>;
  using Hints = SpanHints<typename Matrix::Graph>;
  static constexpr int run = run_for<Y>;
  /// A window is as many tiles as one word of each lane has room to mark.
  static constexpr int window_tiles = 32 / run;

  template <class Warp>
  struct Scratch {
    Y sums[Warp::lanes * run];
    unsigned marks[Warp::lanes];
  };

  Matrix A;
  Hints hints;
  CutRows<typename Matrix::Scalar> cut_rows;
  Ops ops;
  LiveValues values;

  /// What is left of a span.
  struct Rest {
    Offset position, end;
    Index row, end_row;

    KOKKOS_FORCEINLINE_FUNCTION static Rest of(const typename Hints::Ends& span) {
      return {static_cast<Offset>(span.from.position), static_cast<Offset>(span.to.position),
              span.from.row, span.to.row};
    }
    KOKKOS_FORCEINLINE_FUNCTION typename Hints::Ends ends() const {
      return {Hints::hint_of({row, position}), Hints::hint_of({end_row, end})};
    }
    KOKKOS_FORCEINLINE_FUNCTION int rows() const { return static_cast<int>(end_row - row); }
    KOKKOS_FORCEINLINE_FUNCTION int entries(int most) const {
      return static_cast<int>(lesser<Offset>(end - position, most));
    }
  };

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Warp& warp, std::int64_t task,
                                              Scratch<Warp>& scratch) const {
    constexpr int size = Warp::lanes * run;
    const std::int64_t span = Warp::uniform(task);
    Rest rest = Rest::of(hints.guess(span));
    Carries<Y, Warp, Ops::width> carries;
    PerLane<unsigned, Warp> marks{};
    bool checked = false, all_filled = false;
    for (int marked_tiles = 0;;) {
      Tile<Matrix, Warp, run> tile;
      tile.count = rest.entries(2 * size);
      if (tile.count > 0) {
        tile.load_columns(warp, A, rest.position);
        values.load(warp, tile, A, rest.position);
      }
      if (marked_tiles == 0) {
        marks = mark_window(warp, rest, scratch);
        marked_tiles = window_tiles;
        PerLane<int, Warp> counts;
        for (int lane : warp) counts[lane] = count_bits(marks[lane]);
        all_filled = warp.sum(counts) == rest.rows();
      }
      if (!checked) {  // Before any column is followed.
        checked = true;
        if (!hints.holds(warp, A, span, rest.ends())) {
          rest = Rest::of(hints.search(warp, A, span));
          marked_tiles = 0;
          continue;
        }
      }
      if (tile.count == 0) {
        finish_empty_rows(warp, ops, rest.row, rest.end_row, 0, ops.vectors());
        break;
      }

      int finished = 0;
      for (int vector = 0; vector < ops.vectors(); ++vector) {
        // Outside this loop, each bit would take one of very few predicate registers.
        PerLane<unsigned, Warp> bits;
        for (int lane : warp) bits[lane] = pinned(marks[lane]) & ((1U << run) - 1);
        const RowEnds<Warp, run> ends(warp, bits);
        const auto terms = tile.multiply(warp, ops, vector);
        carries.set(warp, vector,
                    sum_rows(warp, terms, ends, carries.get(warp, vector), scratch.sums));
        finished = finish_rows(
            warp, scratch.sums, ends.total, rest.rows(), all_filled,
            [&](int nth) { return A.row_length(rest.row + nth) > 0; },
            [&](int nth, const Y& sum) { ops.finish(rest.row + nth, vector, sum); });
      }
      if (tile.count <= size) break;
      for (int lane : warp) marks[lane] >>= run;
      --marked_tiles;
      rest.row += finished;
      rest.position += size;
    }

    if (!cut_rows.any()) return;
    carries.for_each(warp, 0, ops.vectors(), [&](int vector, const Y& part) {
      cut_rows.template part<Y>(span, vector) = part;
    });
    const auto boundary = [&](std::int64_t any) {  // The hints are right by now.
      return boundary_at(A.graph(), hints.spans, load(hints.starts(any)).place());
    };
    cut_rows.arrive(warp, span, boundary, 1, ops);
  }

  /// For each of the window's tiles, `run` bits of each lane that say where rows end. It also reads
  /// the offsets on either side of the span, for the check to find in the cache.
  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION PerLane<unsigned, Warp> mark_window(const Warp& warp,
                                                                  const Rest& rest,
                                                                  Scratch<Warp>& scratch) const {
    using Distance = std::make_unsigned_t<Offset>;
    constexpr int batch = 4;
    const auto* offsets = as_base(A.row_map.data() + rest.row);
    const auto last = static_cast<int>(lesser<Index>(rest.end_row, static_cast<Index>(A.rows) - 1) +
                                       1 - rest.row);
    const auto entries = static_cast<Distance>(rest.entries(window_tiles * Warp::lanes * run));
    const Distance origin = static_cast<Distance>(rest.position) + 1;
    warp.sync();
    for (int lane : warp) scratch.marks[lane] = 0;
    warp.sync();
    ROWFOLD_UNROLL_BY_1
    for (int first = 0; first <= last && rest.position < rest.end; first += batch * Warp::lanes) {
      for (int lane : warp) {
        Run<Distance, batch> last_entries;
        ROWFOLD_UNROLL
        for (int k = 0; k < batch; ++k) {
          const int nth = first + k * Warp::lanes + lane;
          last_entries[k] =
              nth <= last ? static_cast<Distance>(load(offsets[nth])) - origin : entries;
        }
        ROWFOLD_UNROLL
        for (int k = 0; k < batch; ++k) {
          if (first + k * Warp::lanes > last) break;
          if (last_entries[k] >= entries) continue;
          const auto entry = static_cast<unsigned>(last_entries[k]), nth_run = entry / run;
          set_bits_in_warp(scratch.marks[nth_run % Warp::lanes],
                           1U << (nth_run / Warp::lanes * run + entry % run));
        }
      }
    }
    warp.sync();
    PerLane<unsigned, Warp> marks;
    for (int lane : warp) marks[lane] = scratch.marks[lane];
    return marks;
  }
};

template <class Graph>
struct FindHints {
  Graph A;
  SpanHints<Graph> hints;
  Array<unsigned> arrivals;

  KOKKOS_FUNCTION void operator()(std::int64_t span) const {
    hints.starts(span) = hints.hint_of(hints.spans.start(A, span));
    if (span < static_cast<std::int64_t>(arrivals.extent(0))) arrivals(span) = 0;
  }
};

template <class Exec, class Matrix>
class Built<CheckedTiles, Exec, Matrix> : public Kernel {
  using Graph = typename Matrix::Graph;

  struct Data {
    SpanHints<Graph> hints;
    CutRows<typename Matrix::Scalar> cut_rows = {};

    /// If A had no long row, none is cut. So such a plan has no workspace, and fuses steps.
    void lay_out(Carver& carve, const Statistics& statistics, const CheckedTiles& parameters) {
      hints.spans = spans_of(parameters.tiles.layout);
      const std::int64_t spans =
          hints.spans.count(statistics.rows, statistics.nnz + statistics.unused);
      carve(hints.starts, spans + 1);
      if (parameters.scatters) return;
      if (statistics.longest > hints.spans.long_row) return cut_rows.lay_out(carve, spans);
      hints.spans.long_row = INT64_MAX;
    }
  };

 public:
  static std::size_t bytes_needed(const Statistics& statistics, const CheckedTiles& parameters) {
    return bytes_of([&](Carver& carve) { Data().lay_out(carve, statistics, parameters); });
  }

  Built(const Exec& exec, const Matrix& A, const Statistics& statistics,
        const CheckedTiles& parameters)
      : parameters_(parameters.tiles) {
    storage_ = {exec, "rowfold::checked-tiles",
                [&](Carver& carve) { data_.lay_out(carve, statistics, parameters); }};
    for_each_index("rowfold::checked-tiles::find_hints", exec, data_.hints.count() + 1,
                   FindHints<Graph>{A, data_.hints, data_.cut_rows.arrivals});
  }

  std::size_t bytes() const { return storage_.bytes(); }
  bool has_workspace() const { return data_.cut_rows.any(); }

  template <class Ops>
  int vectors_per_pass(const Ops&) const {
    return lesser(parameters_.vectors_per_pass,
                  data_.cut_rows.template most_vectors<typename Ops::Y>());
  }

  template <class Ops>
  std::int64_t fused_tasks(const Exec&, const Matrix&, const Ops&) const {
    return data_.cut_rows.any() ? 0 : data_.hints.count();
  }

  template <class Ops>
  void apply(const Exec& exec, const Matrix& A, const Ops& ops) const {
    static const std::string label = "rowfold::checked-tiles";
    const CheckedTilesKernel<Matrix, Ops> functor{
        A, data_.hints, data_.cut_rows, ops, {parameters_.reads_ahead && !A.permuted()}};
    // With fewer registers, wider sums lose a tenth.
    launch_tiles<sizeof(typename Ops::Y) * Ops::width <= 4 ? 1024 : 896>(
        label, exec, data_.hints.count(), parameters_.banded, functor);
  }

  template <class Ops>
  void scatter(const Exec& exec, const Matrix& A, const Ops& ops) const {
    static const std::string label = "rowfold::checked-tiles::scatter";
    scatter_by_warps(label, exec, A, data_.hints, ops);
  }

 private:
  Tiles parameters_;
  Data data_;
  Storage<Exec> storage_;
};

}  // namespace rowfold::detail
