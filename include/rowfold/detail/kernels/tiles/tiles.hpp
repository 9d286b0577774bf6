// tiles: the general kernel. One launch, any row lengths, and the same bits on every run.
//
// A warp walks one span, a tile at a time, guided by the plan's TileData.
#pragma once

#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/kernels/tiles/tile.hpp>
#include <rowfold/detail/kernels/tiles/tile_data.hpp>

#include <Kokkos_Core.hpp>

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
  using Narrow = NarrowColumns;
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
      const Warp& warp, std::int64_t position, const PerLane<int, Warp>& pages,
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
      for (Index& column : tile.columns[lane].at)
        column = Narrow::decode(warp, pages, static_cast<int>(column));
    }
    return bits;
  }
};

struct Tiles : Kernel {
  static constexpr KernelTraits traits{"tiles", deterministic | wide | fuses | tallies | for_gpus};

  Spans spans;
  /// Keep 16-bit columns.
  bool narrow = false;
  /// Run neighbouring spans on one processor.
  bool banded = false;
  /// That share a pass over A. Fewer keep more of x in the cache.
  int most_vectors = max_width;
  /// Give each vector warps of its own.
  bool warp_per_vector = false;
  /// Ask for the next tile's values early. Only the short tiles of wide scalars gain by that.
  bool reads_ahead = false;

  template <class Exec, class Matrix>
  using Form = TileForm<Exec, Matrix>;
  int form_key() const { return narrow; }

  template <class Exec, class Matrix, class AnyForm, class Ops>
  int vectors_per_pass(const Exec&, const Matrix&, const AnyForm& form, const Ops&) const {
    return lesser(most_vectors, form.data.cut_rows.template most_vectors<typename Ops::Y>());
  }

  template <class Exec, class Matrix, class AnyForm, class Ops>
  std::int64_t fused_tasks(const Exec&, const Matrix&, const AnyForm& form, const Ops&) const {
    return form.data.cut_rows.any() ? 0 : form.data.spans();
  }

  template <class Exec, class Matrix, class Ops>
  void apply(const Exec& exec, const Matrix& A, const Form<Exec, Matrix>& form,
             const Ops& ops) const {
    static const std::string label = "rowfold::tiles";
    run(label, exec, form.data.spans() * (warp_per_vector ? ops.vectors() : 1),
        TilesKernel<Matrix, Ops>{
            A.from_first(), form.data, ops, warp_per_vector, {reads_ahead && !A.permuted()}});
  }

 protected:
  template <int Resident = 1024, class Exec, class Functor>
  void run(const std::string& label, const Exec& exec, std::int64_t warps,
           const Functor& functor) const {
    if constexpr (decltype(Functor::ops)::width == 1) {
      if (banded) return for_each_warp_in_bands(label, exec, warps, tallied(functor));
    }
    for_each_warp<Resident>(label, exec, warps, tallied(functor));
  }
};

}  // namespace rowfold::detail
