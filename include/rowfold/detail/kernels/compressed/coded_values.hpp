// coded-values: the general kernel, with each part's values in a narrower form. A GPU walks tiles,
// and looks each value up. A CPU decodes a span into its L1 cache, and sums that by segments.
#pragma once

#include <rowfold/detail/kernels/compressed/own_values.hpp>
#include <rowfold/detail/kernels/compressed/parameters.hpp>
#include <rowfold/detail/kernels/compressed/value_coder.hpp>
#include <rowfold/detail/kernels/tiles/tiles.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace rowfold::detail {

/// Where a span's values come from, for TilesKernel.
template <class Scalar>
struct CodedSource {
  CodedParts<Scalar> coded;
  ValuePart part = {};

  KOKKOS_FORCEINLINE_FUNCTION CodedSource of_span(std::int64_t span) const {
    return {coded, coded.part_of(span)};
  }

  template <class Warp, class Matrix, int Length>
  KOKKOS_FORCEINLINE_FUNCTION void load(const Warp& warp, Tile<Matrix, Warp, Length>& tile,
                                        const Matrix& A, std::int64_t position) const {
    const auto form = static_cast<ValueForm>(part.form);
    if (form == ValueForm::full) return tile.read(warp, tile.values, A.values.data() + position);
    if constexpr (CodedParts<Scalar>::narrows) {
      if (form == ValueForm::narrow) {
        return tile.read(warp, tile.values, coded.template codes<const float>(part, position));
      }
    }
    const Scalar* table = as_base(coded.table(part));
    if (form == ValueForm::one) {
      const Scalar only = detail::load(*table);
      return tile.for_each(warp, [&](int lane, int k) { tile.values[lane][k] = only; });
    }
    PerLane<Run<unsigned, Length>, Warp> codes;
    if (form == ValueForm::code8) {
      tile.read(warp, codes, coded.template codes<const std::uint8_t>(part, position));
    } else {
      tile.read(warp, codes, coded.template codes<const std::uint16_t>(part, position));
    }
    tile.for_each(
        warp, [&](int lane, int k) { tile.values[lane][k] = detail::load(table[codes[lane][k]]); });
  }
};

template <class Matrix>
struct SpanOrder {
  using Part = EntryRun<typename Matrix::Scalar>;

  Matrix A;  ///< From its first entry on.
  TileData<Matrix> tiles;
  int shift;

  KOKKOS_FUNCTION Part operator()(std::int64_t part) const {
    const auto start = [&](std::int64_t of) {
      return static_cast<std::int64_t>(tiles.starts(lesser(of << shift, tiles.spans())).position);
    };
    return {A.values.data() + start(part), start(part), start(part + 1)};
  }
};

template <class Exec, class Matrix>
class Built<CodedValues, Exec, Matrix> : public Kernel {
  using Scalar = typename Matrix::Scalar;
  using Coder = ValueCoder<Exec, Scalar>;

 public:
  static std::size_t bytes_needed(const Statistics& statistics, const CodedValues& parameters) {
    const std::int64_t spans =
        spans_of(parameters.tiles.layout).count(statistics.rows, statistics.nnz);
    return Built<Tiles, Exec, Matrix>::bytes_needed(statistics, parameters.tiles) +
           Coder::bytes_needed(spans, parameters.part_shift, statistics.nnz, parameters.most_share);
  }

  Built(const Exec& exec, const Matrix& A, const Statistics& statistics,
        const CodedValues& parameters)
      : parameters_(parameters) {
    if (hardly_repeats<Exec>(A, parameters.most_share)) return;
    const TileLayout& layout = parameters.tiles.layout;
    storage_ = {exec, "rowfold::coded-values",
                [&](Carver& carve) { tiles_.lay_out(carve, statistics, layout); }};
    build_tiles(exec, A.graph(), spans_of(layout), tiles_);
    coder_ = {exec, tiles_.spans(), parameters.part_shift};
    compress(exec, A);
  }

  std::size_t bytes() const { return storage_.bytes() + coder_.bytes(); }
  const Finding& finding() const { return finding_; }

  void compress(const Exec& exec, const Matrix& A) {
    finding_ = coder_.code(exec, SpanOrder<Matrix>{A.from_first(), tiles_, parameters_.part_shift},
                           A.nnz(), parameters_.most_share);
    finding_.bytes +=
        storage_.bytes() + (tiles_.narrow.any() ? 0 : A.nnz() * sizeof(typename Matrix::Ordinal));
  }

  template <class Ops>
  std::int64_t fused_tasks(const Exec&, const Matrix&, const Ops& ops) const {
    const bool by_spans = by_warps() || runs_real_routines<Exec, Matrix>(ops);
    return by_spans && !tiles_.cut_rows.any() ? tiles_.spans() : 0;
  }

  template <class Ops>
  void apply(const Exec& exec, const Matrix& A, const Ops& ops) const {
    static const std::string label = "rowfold::coded-values";
    if constexpr (has_warps<Exec>) {
      using Functor = TilesKernel<Matrix, Ops, CodedSource<Scalar>>;
      if (by_warps()) {
        return launch_tiles(label, exec, tiles_.spans(), parameters_.tiles.banded,
                            Functor{A.from_first(), tiles_, ops, false, {coder_.coded()}});
      }
    }
    if constexpr (vectorizable_as_real<Exec, Matrix, Ops>) {
      if (has_contiguous_routines(ops))
        return sum_by_segments(label, exec, A, tiles_, ops, coder_.coded().for_routines());
    }
    multiply_by_own_values(exec, A, ops);
  }

 private:
  bool by_warps() const { return Backend<Exec>::gpu || (has_warps<Exec> && parameters_.by_warps); }

  CodedValues parameters_;
  TileData<Matrix> tiles_;
  Storage<Exec> storage_;
  Coder coder_;
  Finding finding_ = Coder::not_found();
};

}  // namespace rowfold::detail
