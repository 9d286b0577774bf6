// ell and sell: values packed in column-major slices, so that a thread per row reads them in order.
// ell pads all slices to the longest row. sell pads each to its own, and may sort rows to pad less.
#pragma once

#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/kernels/sliced/padded_lane.hpp>
#include <rowfold/detail/kernels/sliced/sliced_form.hpp>
#include <rowfold/detail/kernels/sliced/sliced_pattern.hpp>
#include <rowfold/detail/kernels/sliced/vector_slices.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace rowfold::detail {

template <class Sliced, class Scalar, class Ops>
struct SellKernel {
  /// About as many slices as a GPU has in flight.
  static constexpr int lookahead = 8192;

  Sliced pattern;
  Array<Scalar> values;
  Ops ops;

  template <class Warp>
  KOKKOS_FUNCTION void operator()(const Warp& warp, std::int64_t task) const {
    const std::int64_t index = Warp::uniform(task);
    const auto slice = load(pattern.slices(index));
    if (index + lookahead < pattern.slices.size()) {
      prefetch(&pattern.slices(index + lookahead));
    }
    for (int lane : warp) {
      if (Warp::native) pattern.prefetch_indices(slice, lane);
      const std::int64_t row = pinned(pattern.row_at(index * Warp::lanes + lane));
      const PaddedValues<Scalar, Warp::lanes> own{
          as_base(values.data() + std::int64_t{slice.first_step} * Warp::lanes + lane)};
      if constexpr (Warp::native && Ops::width == 1 && sizeof(typename Ops::Y) <= 8) {
        const auto sum = sum_padded_lane(pattern, slice, lane, ops, own);
        if (row < ops.y_rows) ops.finish(row, 0, sum);
      } else if (row < ops.y_rows) {
        multiply_lane<4>(pattern, slice, lane, row, ops, own);
      }
    }
  }
};

struct Sell : Kernel {
  static constexpr KernelTraits traits{
      "sell", packs | int_columns | deterministic | wide | fuses | tallies | for_gpus | for_cpus};

  /// Sort rows by length within a window.
  bool sort_rows = false;
  /// Pad every slice to the longest row.
  bool one_width = false;
  /// Store more zeros, if that spares a slice its gathers.
  bool favours_diagonals = false;

  template <class Exec, class Matrix>
  using Form = SlicedForm<Exec, Matrix>;
  int form_key() const { return one_width ? 2 : 1; }
  template <class Matrix>
  SliceRules rules() const {
    return {sort_rows, one_width, true,
            sizeof(typename Matrix::Scalar) + sizeof(typename Matrix::Offset), favours_diagonals};
  }

  template <class Exec, class Matrix, class Ops>
  std::int64_t fused_tasks(const Exec& exec, const Matrix&, const Form<Exec, Matrix>& form,
                           const Ops& ops) const {
    if constexpr (slices_fit_registers<Exec, Matrix, Ops>) {
      if (has_contiguous_routines(ops)) return vector_slice_tasks(exec, form.pattern, ops);
    }
    return form.count();
  }

  template <class Exec, class Matrix, class Ops>
  void apply(const Exec& exec, [[maybe_unused]] const Matrix& A, const Form<Exec, Matrix>& form,
             const Ops& ops) const {
    static const std::string labels[] = {"rowfold::sell", "rowfold::ell"};
    const std::string& label = labels[one_width];
    if constexpr (slices_fit_registers<Exec, Matrix, Ops>) {
      if (has_contiguous_routines(ops)) {
        return sum_vector_slices(label, exec, A, form.pattern, form.packed.values.data(), {}, ops);
      }
    }
    constexpr int sum_bytes = sizeof(typename Ops::Y) * Ops::width;
    constexpr int resident = sum_bytes <= 4 ? 2048 : sum_bytes <= 8 ? 1536 : 768;
    using Functor = SellKernel<decltype(form.pattern), typename Matrix::Scalar, Ops>;
    for_each_warp<resident>(label, exec, form.count(),
                            tallied(Functor{form.pattern, form.packed.values, ops}));
  }
};

/// Never the selector's choice, since sell pads less.
struct Ell : Sell {
  static constexpr KernelTraits traits{"ell", packs | int_columns | deterministic};

  Ell() { one_width = true; }
};

}  // namespace rowfold::detail
