// coded-slices: sell, with each part's values in a narrower form. A GPU's lane looks each value up.
// A CPU decodes a few slices into its L1 cache, and multiplies them there.
//
// It keeps no map to A's values: a row's entries come in their own order, as the steps' masks say.
#pragma once

#include <rowfold/detail/kernels/compressed/value_coder.hpp>
#include <rowfold/detail/kernels/host/row_blocks.hpp>
#include <rowfold/detail/kernels/sliced/padded_lane.hpp>
#include <rowfold/detail/kernels/sliced/sliced_form.hpp>
#include <rowfold/detail/kernels/sliced/vector_slices.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace rowfold::detail {

/// A part whose places are those of slices [first, last).
template <class Matrix, class Sliced>
struct SliceRun {
  static constexpr bool pads = true;

  const Matrix& A;
  const Sliced& pattern;
  std::int64_t first, last;
  /// Sorted rows stay within their window.
  std::int64_t origin = A.row_begin(first * Sliced::lanes / sort_window * sort_window);
  const typename Matrix::Scalar* values = A.values.data() + origin;
  std::int64_t begin = std::int64_t{pattern.slices(first).first_step} * Sliced::lanes;
  std::int64_t end =
      (std::int64_t{pattern.slices(last - 1).first_step} + pattern.slices(last - 1).steps) *
      Sliced::lanes;

  template <class Warp, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void walk(const Warp& warp, Visit visit) const {
    for (std::int64_t index = first; index < last; ++index) {
      const auto slice = pattern.slices(index);
      PerLane<int, Warp> next, entries;
      for (int lane : warp) {
        const std::int64_t row = lesser(pattern.row_at(index * Warp::lanes + lane), A.rows);
        next[lane] = static_cast<int>(A.row_begin(row) - origin);
      }
      for (std::int64_t step = slice.first_step; step < slice.first_step + slice.steps; ++step) {
        const auto mask = pattern.steps(step).mask;
        for (int lane : warp) entries[lane] = Warp::has(mask, lane) ? next[lane]++ : no_entry;
        if (!visit(step * Warp::lanes, entries)) return;
      }
    }
  }
};

template <class Matrix, class Sliced>
struct SliceOrder {
  using Part = SliceRun<Matrix, Sliced>;

  Matrix A;
  Sliced pattern;
  int shift;

  KOKKOS_FUNCTION Part operator()(std::int64_t part) const {
    const std::int64_t count = pattern.slices.size();
    return {A, pattern, part << shift, lesser((part + 1) << shift, count)};
  }
};

/// The sources of a lane's values that sell lacks.
template <class Scalar>
struct OneValue {
  Scalar only;

  KOKKOS_FORCEINLINE_FUNCTION static int take(int) { return 0; }
  KOKKOS_FORCEINLINE_FUNCTION Scalar value(int) const { return only; }
  KOKKOS_FORCEINLINE_FUNCTION static void advance(int) {}
};

template <class Scalar, class Code, int Lanes>
struct TabledValues : PaddedValues<Code, Lanes> {
  const Scalar* table;

  KOKKOS_FORCEINLINE_FUNCTION int take(int k) const { return PaddedValues<Code, Lanes>::take(k); }
  KOKKOS_FORCEINLINE_FUNCTION Scalar value(int code) const { return load(ahead_of(table, code)); }
};

template <int Lanes>
struct WidenedValues : PaddedValues<float, Lanes> {
  KOKKOS_FORCEINLINE_FUNCTION static double value(float narrow) { return narrow; }
};

/// A warp takes a run of slices within one part. A slice of short rows is little but a chain of
/// waits, so the warp first asks for all that the run will read.
template <class Sliced, class Scalar, class Ops>
struct CodedSlicesKernel {
  Sliced pattern;
  CodedParts<Scalar> coded;
  int run_shift;
  /// A guess at where a row reads x: its number times this, over 256. Zero for none.
  int slope;
  Ops ops;

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Warp& warp, std::int64_t run) const {
    const auto first = static_cast<int>(Warp::uniform(run) << run_shift);
    const int end = lesser(first + (1 << run_shift), static_cast<int>(pattern.slices.size()));
    const ValuePart part = coded.part_of(first);
    if (run_shift > 0) prefetch_run(warp, first, end, part);
    ROWFOLD_UNROLL_BY_1
    for (int index = first; index < end; ++index) {
      const auto slice = load(pattern.slices(index));
      for (int lane : warp) {
        const std::int64_t row = pinned(pattern.row_at(std::int64_t{index} * Warp::lanes + lane));
        typename Ops::Y sum(0);
        with_source(part, std::int64_t{slice.first_step} * Warp::lanes + lane,
                    [&](auto source) { sum = sum_padded_lane(pattern, slice, lane, ops, source); });
        if (row < ops.y_rows) ops.finish(row, 0, sum);
      }
    }
  }

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_run(const Warp& warp, int first, int end,
                                                const ValuePart& part) const {
    const std::int64_t place = std::int64_t{first} * Warp::lanes;
    const int rows = (end - first) * Warp::lanes;
    if (slope > 0)
      warp.prefetch_all(ops.x.data + (place * slope >> 8),
                        rows * slope / 256 * int{sizeof(typename Ops::X)});
    if (pattern.sorted()) warp.prefetch_all(&pattern.order(place), rows);
    PerLane<typename Sliced::Slice, Warp> slices;
    for (int lane : warp) slices[lane] = load(pattern.slices(lesser(first + lane, end - 1)));
    const auto from = warp.read(slices, 0), to = warp.read(slices, Warp::lanes - 1);
    const auto steps = static_cast<int>(to.first_step + to.steps - from.first_step);
    const int step_bytes = Warp::lanes * code_bytes<Scalar>(static_cast<ValueForm>(part.form));
    warp.prefetch_all(pattern.steps.data() + from.first_step,
                      steps * int{sizeof(typename Sliced::Step)});
    warp.prefetch_all(
        coded.block.data() + (part.codes + std::int64_t{from.first_step} * step_bytes),
        steps * step_bytes);
    warp.prefetch_all(
        pattern.template columns_of<char>(from),
        static_cast<int>((to.first_unit - from.first_unit) * column_unit +
                         to.steps *
                             Sliced::stored_bytes(static_cast<ColumnForm>(to.form), to.leaders)));
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void with_source(const ValuePart& part, std::int64_t place,
                                               Body body) const {
    const Scalar* table = as_base(coded.table(part));
    switch (static_cast<ValueForm>(part.form)) {
      case ValueForm::one:
        return body(OneValue<Scalar>{load(*table)});
      case ValueForm::code8:
        return body(TabledValues<Scalar, std::uint8_t, Sliced::lanes>{
            stored<std::uint8_t>(part, place), table});
      case ValueForm::code16:
        return body(TabledValues<Scalar, std::uint16_t, Sliced::lanes>{
            stored<std::uint16_t>(part, place), table});
      case ValueForm::narrow:
        if constexpr (CodedParts<Scalar>::narrows)
          body(WidenedValues<Sliced::lanes>{stored<float>(part, place)});
        return;
      case ValueForm::full:
        return body(stored<Scalar>(part, place));
    }
  }

  template <class Code>
  KOKKOS_FORCEINLINE_FUNCTION PaddedValues<Code, Sliced::lanes> stored(const ValuePart& part,
                                                                       std::int64_t place) const {
    return {as_base(coded.template codes<const Code>(part, place))};
  }
};

struct CodedSlices : Kernel {
  static constexpr KernelTraits traits{"coded-slices", compresses | int_columns | deterministic |
                                                           fuses | tallies | for_gpus | for_cpus};
  static constexpr int most_part_rows = 4096;

  /// Sort rows by length within a window.
  bool sort_rows = false;
  /// 2^part_shift slices share a table.
  int part_shift = 0;
  /// Give each lane of a warp a row, and not each lane of a vector register.
  bool by_warps = true;
  /// A warp takes 2^run_shift slices: no more than a part has, nor than it has lanes.
  int run_shift = 0;
  /// It pays if the values, with their padding, shrink to this share of their bytes,
  double most_share = 0.6;
  /// and if the slices have at most this many places for each entry.
  double most_padding = 2;

  /// A padded place costs its code, and about as much again in work.
  template <class Matrix>
  SliceRules rules() const {
    return {sort_rows, false, false, 3};
  }

  template <class Exec, class Matrix>
  struct Form : SlicedForm<Exec, Matrix> {
    using Base = SlicedForm<Exec, Matrix>;
    using Scalar = typename Matrix::Scalar;
    static_assert(most_part_rows * longest_coded_row < 1 << ValueSet<Scalar>::entry_bits);
    ValueCoder<Exec, Scalar> coder;

    static std::size_t bytes_needed(const Statistics& statistics, const CodedSlices& kernel) {
      return Base::bytes_needed(statistics, kernel) +
             decltype(coder)::bytes_needed(divide_up(statistics.rows, Backend<Exec>::lanes),
                                           kernel.part_shift, statistics.nnz, kernel.most_share);
    }

    Form(const Exec& exec, const Matrix& A, const Statistics& statistics,
         const CodedSlices& kernel) {
      this->fit = no_repeats();
      if (hardly_repeats<Exec>(A, kernel.most_share)) return;
      this->fit.text = "A's rows are too long or too uneven";
      if (statistics.longest > longest_coded_row) return;
      this->build(exec, A, statistics, kernel);
      if (static_cast<double>(this->pattern.places()) >
          kernel.most_padding * static_cast<double>(A.nnz()))
        return;
      coder = {exec, this->count(), kernel.part_shift, kernel.most_share};
      Form::refresh(exec, A);
    }

    std::size_t bytes() const override { return Base::bytes() + coder.bytes(); }

    void refresh(const Exec& exec, const Matrix& A) override {
      using Order = SliceOrder<Matrix, typename Base::Sliced>;
      this->fit = coder.code(exec, Order{A, this->pattern, coder.coded().shift}, A.nnz());
      this->fit.bytes += Base::bytes();
    }
  };

  template <class Exec, class Matrix, class Ops>
  std::int64_t fused_tasks([[maybe_unused]] const Exec& exec, const Matrix&,
                           const Form<Exec, Matrix>& form, [[maybe_unused]] const Ops& ops) const {
    if (takes_warps<Exec>()) return runs(form.count());
    if constexpr (decodes<Exec, Matrix, Ops>) {
      if (has_contiguous_routines(ops)) return vector_slice_tasks(exec, form.pattern, ops);
    }
    return 0;
  }

  template <class Exec, class Matrix, class Ops>
  void apply(const Exec& exec, const Matrix& A, [[maybe_unused]] const Form<Exec, Matrix>& form,
             const Ops& ops) const {
    static const std::string label = "rowfold::coded-slices";
    if constexpr (has_warps<Exec>) {
      constexpr int resident = sizeof(typename Ops::Y) <= 8 ? 1536 : 768;
      const int slope =
          ops.x.contiguous() && A.cols <= 4 * A.rows ? static_cast<int>(256 * A.cols / A.rows) : 0;
      const CodedSlicesKernel<decltype(form.pattern), typename Matrix::Scalar, Ops> functor{
          form.pattern, form.coder.coded(), run_shift, slope, ops};
      if (takes_warps<Exec>())
        return for_each_warp<resident>(label, exec, runs(form.count()), tallied(functor));
    }
    if constexpr (decodes<Exec, Matrix, Ops>) {
      if (has_contiguous_routines(ops)) {
        return sum_vector_slices(label, exec, A, form.pattern, nullptr,
                                 form.coder.coded().for_routines(), ops);
      }
    }
    multiply_by_own_values(exec, A, ops);
  }

 private:
  template <class Exec, class Matrix, class Ops>
  static constexpr bool decodes =
      slices_fit_registers<Exec, Matrix, Ops> && !is_complex<typename Matrix::Scalar>;

  std::int64_t runs(std::int64_t slices) const {
    return divide_up(slices, std::int64_t{1} << run_shift);
  }

  template <class Exec>
  bool takes_warps() const {
    return Backend<Exec>::gpu || (has_warps<Exec> && by_warps);
  }
};

}  // namespace rowfold::detail
