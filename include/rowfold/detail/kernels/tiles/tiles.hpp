// tiles: the general kernel. One launch, any row lengths, and the same bits on every run.
//
// A warp walks one span, a tile at a time, guided by the plan's TileData.
#pragma once

#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/kernels/tiles/parameters.hpp>
#include <rowfold/detail/kernels/tiles/tile.hpp>
#include <rowfold/detail/kernels/tiles/tile_data.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace rowfold::detail {

/// Where a span's values come from: A itself.
struct LiveValues {
  bool reads_ahead = false;

  KOKKOS_FORCEINLINE_FUNCTION LiveValues of_span(std::int64_t) const { return *this; }

  template <class Warp, class AnyTile, class Matrix>
  KOKKOS_FORCEINLINE_FUNCTION void load(const Warp& warp, AnyTile& tile, const Matrix& A,
                                        std::int64_t position) const {
    tile.load_values(warp, A, position);
    constexpr int bytes = sizeof(typename Matrix::Scalar), size = AnyTile::size;
    if (bytes > 8 && reads_ahead && tile.count > size) {
      warp.prefetch_all(&A.values(position + size), lesser(tile.count - size, size) * bytes);
    }
  }
};

template <class Matrix, class Ops, class Values = LiveValues>
struct TilesKernel {
  using Y = typename Ops::Y;
  using Index = typename Matrix::Index;
  using Narrow = NarrowColumns<Index>;
  static constexpr int run = run_for<Y>;

  template <class Warp>
  using Scratch = Run<Y, Warp::lanes * run>;

  Matrix A;  ///< From its first entry on.
  TileData<Matrix> data;
  Ops ops;
  /// Gives each vector a warp of its own, where there are too few spans to fill the device.
  bool warp_per_vector;
  Values values = {};

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Warp& warp, std::int64_t index,
                                              Scratch<Warp>& scratch) const {
    const bool split = Ops::width > 1 && warp_per_vector;
    const std::int64_t span = split ? index / ops.vectors() : index;
    const int first_vector = split ? static_cast<int>(index % ops.vectors()) : 0;
    const int last_vector = split ? first_vector + 1 : ops.vectors();

    const auto from = load(data.starts(span));
    const auto to = load(data.starts(span + 1));
    const auto pages = data.narrow.table(warp, span);
    const auto source = values.of_span(span);
    Carries<Y, Warp, Ops::width> carries;
    auto position = static_cast<std::int64_t>(from.position);
    auto left = static_cast<int>(to.position - from.position);
    Index row = from.row;
    if (data.filled_rows.word_count() > 0) prefetch(&data.filled_rows.words(row >> 5));
    if (left == 0) {
      for (int lane : warp) {
        for (Index empty = row + lane; empty < to.row; empty += Warp::lanes) {
          for (int vector = first_vector; vector < last_vector; ++vector)
            ops.finish(empty, vector, Y(0));
        }
      }
    }
    while (left > 0) {
      Tile<Matrix, Warp, run> tile;
      tile.count = left;
      const auto bits = load_tile(warp, position, pages, source, tile);
      const RowEnds<Warp, run> ends(warp, bits);
      int finished = 0;
      for (int vector = first_vector; vector < last_vector; ++vector) {
        const auto terms = tile.multiply(warp, ops, vector);
        carries.set(warp, vector,
                    sum_rows(warp, terms, ends, carries.get(warp, vector), scratch.at));
        finished = finish_rows(warp, row, to.row, ends.total, scratch.at, vector);
      }
      row += finished;
      position += tile.size;
      left -= tile.size;
    }

    if (!data.cut_rows.any()) return;
    const auto start = load(data.starts(span)), end = load(data.starts(span + 1));
    if (end.cuts()) {
      carries.for_each(warp, first_vector, last_vector, [&](int vector, const Y& part) {
        data.cut_rows.template part<Y>(span, vector) = part;
      });
    }
    data.cut_rows.arrive(warp, start, end, split ? ops.vectors() : 1, ops);
  }

  /// Returns the bits of the tile's row ends.
  template <class Warp, class Source>
  KOKKOS_FORCEINLINE_FUNCTION PerLane<unsigned, Warp> load_tile(
      const Warp& warp, std::int64_t position, const PerLane<Index, Warp>& pages,
      const Source& source, Tile<Matrix, Warp, run>& tile) const {
    const bool narrow = pages[0] != Narrow::too_many_pages;
    if (narrow) {
      tile.read(warp, tile.columns, data.narrow.codes.data() + position);
    } else {
      tile.load_columns(warp, A, position);
    }
    source.load(warp, tile, A, position);
    PerLane<unsigned, Warp> bits;
    for (int lane : warp) {
      const int first = lesser(lane * run, tile.count);
      const int own = lesser(tile.count - first, int{run});
      bits[lane] = data.row_ends.from(position, first) & ((1U << own) - 1);
      if (!narrow) continue;
      ROWFOLD_UNROLL
      for (Index& column : tile.columns[lane].at) column = Narrow::decode(warp, pages, column);
    }
    return bits;
  }

  /// Writes the rows that end in this tile, and returns their number.
  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION int finish_rows(const Warp& warp, Index first_row, Index end_row,
                                              int count, const Y* sums, int vector) const {
    const auto finish = [&](int row, const Y& sum) { ops.finish(first_row + row, vector, sum); };
    if (data.filled_rows.word_count() > 0) {
      const auto filled = [&](int row) { return data.filled_rows.test(first_row + row); };
      return deal_sums(warp, sums, count, static_cast<int>(end_row - first_row), filled, finish);
    }
    for (int lane : warp) {
      ROWFOLD_UNROLL_BY_1
      for (int row = lane; row < count; row += Warp::lanes) finish(row, sums[row]);
    }
    return count;
  }
};

template <class Exec, class Matrix, class Ops, class Values>
void launch_tiles(const std::string& label, const Exec& exec, [[maybe_unused]] bool banded,
                  const TilesKernel<Matrix, Ops, Values>& functor) {
  const Ops& ops = functor.ops;
  const std::int64_t spans = functor.data.spans();
  if constexpr (Ops::width == 1) {
    if (banded) return for_each_warp_in_bands(label, exec, spans, tallied(functor), ops.sentry);
  }
  for_each_warp(label, exec, spans * (functor.warp_per_vector ? ops.vectors() : 1),
                tallied(functor), ops.sentry);
}

template <class Exec, class Matrix>
class Built<Tiles, Exec, Matrix> : public Kernel {
  using Data = TileData<Matrix>;

 public:
  static std::size_t bytes_needed(const Statistics& statistics, const Tiles& parameters) {
    return bytes_of([&](Carver& carve) { Data().lay_out(carve, statistics, parameters.layout); });
  }

  Built(const Exec& exec, const Matrix& A, const Statistics& statistics, const Tiles& parameters)
      : parameters_(parameters) {
    storage_ = {exec, "rowfold::tiles",
                [&](Carver& carve) { data_.lay_out(carve, statistics, parameters.layout); }};
    build_tiles(exec, A.graph(), spans_of(parameters.layout), data_);
  }

  std::size_t bytes() const { return storage_.bytes(); }
  bool has_workspace() const { return data_.cut_rows.any(); }
  PatternPart remembers() const { return data_.remembers(); }

  /// Sums of a wider type than A's may not all fit a span's part.
  template <class Ops>
  int vectors_per_pass(const Ops&) const {
    constexpr int fit = decltype(data_.cut_rows)::part_bytes / sizeof(typename Ops::Y);
    return lesser(parameters_.vectors_per_pass, has_workspace() ? fit : max_width);
  }

  template <class Ops>
  std::int64_t fused_tasks(const Exec&, const Matrix&, const Ops&) const {
    return data_.cut_rows.any() ? 0 : data_.spans();
  }

  template <class Ops>
  void apply(const Exec& exec, const Matrix& A, const Ops& ops) const {
    static const std::string label = "rowfold::tiles";
    const TilesKernel<Matrix, Ops> functor{A.from_first(),
                                           data_,
                                           ops,
                                           parameters_.warp_per_vector,
                                           {parameters_.reads_ahead && !A.permuted()}};
    launch_tiles(label, exec, parameters_.banded, functor);
  }

 private:
  Tiles parameters_;
  Data data_;
  Storage<Exec> storage_;
};

}  // namespace rowfold::detail
