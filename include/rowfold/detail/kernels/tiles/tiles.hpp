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
    if (left == 0) finish_empty_rows(warp, ops, row, to.row, first_vector, last_vector);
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
        finished = finish_rows(
            warp, scratch.at, ends.total, static_cast<int>(to.row - row),
            data.filled_rows.word_count() == 0,
            [&](int nth) { return data.filled_rows.test(row + nth); },
            [&](int nth, const Y& sum) { ops.finish(row + nth, vector, sum); });
      }
      row += finished;
      position += tile.size;
      left -= tile.size;
    }

    if (!data.cut_rows.any()) return;
    const auto boundary = [&](std::int64_t any) { return load(data.starts(any)); };
    if (boundary(span + 1).cuts()) {
      carries.for_each(warp, first_vector, last_vector, [&](int vector, const Y& part) {
        data.cut_rows.template part<Y>(span, vector) = part;
      });
    }
    data.cut_rows.arrive(warp, span, boundary, split ? ops.vectors() : 1, ops);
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
};

template <int Resident = 1024, class Exec, class Functor>
void launch_tiles(const std::string& label, const Exec& exec, std::int64_t warps,
                  [[maybe_unused]] bool banded, const Functor& functor) {
  if constexpr (decltype(Functor::ops)::width == 1) {
    if (banded) return for_each_warp_in_bands(label, exec, warps, tallied(functor));
  }
  for_each_warp<Resident>(label, exec, warps, tallied(functor));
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

  template <class Ops>
  int vectors_per_pass(const Ops&) const {
    return lesser(parameters_.vectors_per_pass,
                  data_.cut_rows.template most_vectors<typename Ops::Y>());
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
    launch_tiles(label, exec, data_.spans() * (functor.warp_per_vector ? ops.vectors() : 1),
                 parameters_.banded, functor);
  }

 private:
  Tiles parameters_;
  Data data_;
  Storage<Exec> storage_;
};

}  // namespace rowfold::detail
