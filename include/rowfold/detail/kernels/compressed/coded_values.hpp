// coded-values: the general kernel, with each part's values in a narrower form. A GPU walks tiles,
// and looks each value up. A CPU decodes a span into its L1 cache, and sums that by segments.
#pragma once

#include <rowfold/detail/kernels/compressed/value_coder.hpp>
#include <rowfold/detail/kernels/host/row_blocks.hpp>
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

/// On a CPU, the spans' length and long_row add up to at most longest_coded_span.
struct CodedValues : Tiles {
  static constexpr KernelTraits traits{
      "coded-values", compresses | deterministic | fuses | tallies | for_gpus | for_cpus};

  /// 2^part_shift spans share a table.
  int part_shift = 0;
  /// Walk tiles by warps, and not segments by vector registers.
  bool by_warps = true;
  /// It pays if the values shrink to this share of their bytes.
  double most_share = 0.7;

  bool copies_columns() const { return true; }

  template <class Exec, class Matrix>
  struct Form : TileForm<Exec, Matrix> {
    using Tiled = TileForm<Exec, Matrix>;
    ValueCoder<Exec, typename Matrix::Scalar> coder;

    static std::size_t bytes_needed(const Statistics& statistics, const CodedValues& kernel) {
      return Tiled::bytes_needed(statistics, kernel) +
             decltype(coder)::bytes_needed(kernel.spans.count(statistics.rows, statistics.nnz),
                                           kernel.part_shift, statistics.nnz, kernel.most_share);
    }

    Form(const Exec& exec, const Matrix& A, const Statistics& statistics,
         const CodedValues& kernel) {
      this->fit = no_repeats();
      if (hardly_repeats<Exec>(A, kernel.most_share)) return;
      this->build(exec, A.graph(), statistics, kernel.spans, kernel.narrow);
      coder = {exec, this->data.spans(), kernel.part_shift, kernel.most_share};
      Form::refresh(exec, A);
    }

    std::size_t bytes() const override { return Tiled::bytes() + coder.bytes(); }

    void refresh(const Exec& exec, const Matrix& A) override {
      this->fit = coder.code(
          exec, SpanOrder<Matrix>{A.from_first(), this->data, coder.coded().shift}, A.nnz());
      this->fit.bytes += Tiled::bytes() +
                         (this->data.narrow.any() ? 0 : A.nnz() * sizeof(typename Matrix::Ordinal));
    }
  };

  template <class Exec, class Matrix, class Ops>
  std::int64_t fused_tasks(const Exec& exec, const Matrix& A, const Form<Exec, Matrix>& form,
                           const Ops& ops) const {
    const bool by_spans = walks_tiles<Exec>() || runs_real_routines<Exec, Matrix>(ops);
    return by_spans ? Tiles::fused_tasks(exec, A, form, ops) : 0;
  }

  template <class Exec, class Matrix, class Ops>
  void apply(const Exec& exec, const Matrix& A, [[maybe_unused]] const Form<Exec, Matrix>& form,
             const Ops& ops) const {
    static const std::string label = "rowfold::coded-values";
    if constexpr (has_warps<Exec>) {
      using Functor = TilesKernel<Matrix, Ops, CodedSource<typename Matrix::Scalar>>;
      if (walks_tiles<Exec>()) {
        return run(label, exec, form.data.spans(),
                   Functor{A.from_first(), form.data, ops, false, {form.coder.coded()}});
      }
    }
    if constexpr (vectorizable_as_real<Exec, Matrix, Ops>) {
      if (has_contiguous_routines(ops)) {
        return sum_by_segments(label, exec, A, form.data, ops, form.coder.coded().for_routines());
      }
    }
    multiply_by_own_values(exec, A, ops);
  }

 private:
  template <class Exec>
  bool walks_tiles() const {
    return Backend<Exec>::gpu || (has_warps<Exec> && by_warps);
  }
};

}  // namespace rowfold::detail
