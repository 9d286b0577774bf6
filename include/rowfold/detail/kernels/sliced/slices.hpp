// slices: sell's compressed columns over A's live values. Rows that share a pattern share one list
// of columns, so a stencil's product reads little more than its values.
//
// A lane takes a row. Unless rows are short, the warp first copies the slice's values to scratch,
// so that it reads memory in order.
#pragma once

#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/kernels/sliced/sliced_form.hpp>
#include <rowfold/detail/kernels/sliced/sliced_pattern.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace rowfold::detail {

template <class Sliced, class Matrix, class Ops, bool Staged>
struct SlicesKernel {
  using Scalar = typename Matrix::Scalar;
  static constexpr int batch = Ops::width == 1 ? 8 : 4;

  Sliced pattern;
  Matrix A;
  Ops ops;

  template <class Warp>
  KOKKOS_FUNCTION void operator()(const Warp& warp, std::int64_t index,
                                  [[maybe_unused]] void* scratch = nullptr) const {
    const auto slice = load(pattern.slices(index));
    const std::int64_t first_row = index * Warp::lanes;
    const std::int64_t begin = A.row_begin(first_row);
    const std::int64_t end = A.row_begin(lesser(first_row + Warp::lanes, A.rows));
    PerLane<std::int64_t, Warp> row_begin;
    for (int lane : warp) {
      row_begin[lane] = A.row_begin(lesser(first_row + lane, A.rows));
      pattern.prefetch_indices(slice, lane);
      if (!Staged && !A.permuted() && row_begin[lane] < end) prefetch(&A.values(row_begin[lane]));
    }
    if (Staged) stage(warp, begin, static_cast<int>(end - begin), in_scratch<Scalar>(scratch));

    for (int lane : warp) {
      const auto multiply = [&](auto values) {
        if (first_row + lane >= A.rows) return;
        multiply_lane<batch>(pattern, slice, lane, first_row + lane, ops, values);
      };
      if constexpr (Staged) {
        multiply(row_values(in_scratch<Scalar>(scratch) + (row_begin[lane] - begin),
                            [](const Scalar& value) { return value; }));
      } else if (A.permuted()) {
        multiply(row_values(A.sources.data() + row_begin[lane],
                            [&](const auto& source) { return load(A.values(load(source))); }));
      } else {
        multiply(row_values(A.values.data() + row_begin[lane],
                            [](const Scalar& value) { return load(value); }));
      }
    }
  }

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void stage(const Warp& warp, std::int64_t begin, int count,
                                         Scalar* scratch) const {
    for (int lane : warp) {
      if (A.permuted()) {
        for (int i = lane; i < count; i += Warp::lanes)
          scratch[i] = load(A.values(load(A.sources(begin + i))));
      } else {
        for (int i = lane; i < count; i += Warp::lanes) start_copy(scratch[i], A.values(begin + i));
      }
    }
    await_copies();
    warp.sync();
  }
};

struct Slices : Kernel {
  static constexpr KernelTraits traits{
      "slices", deterministic | int_columns | wide | fuses | tallies | for_gpus};

  /// Read a slice's values through scratch, if they fit.
  bool stage_values = false;

  template <class Exec, class Matrix>
  using Form = SlicedForm<Exec, Matrix>;
  template <class Matrix>
  SliceRules rules() const {
    return {};
  }

  template <class Exec, class Matrix, class Ops>
  std::int64_t fused_tasks(const Exec&, const Matrix&, const Form<Exec, Matrix>& form,
                           const Ops&) const {
    return form.count();
  }

  template <class Exec, class Matrix, class Ops>
  void apply(const Exec& exec, const Matrix& A, const Form<Exec, Matrix>& form,
             const Ops& ops) const {
    static const std::string label = "rowfold::slices";
    using Sliced = decltype(form.pattern);
    const std::size_t fullest = form.longest * Sliced::lanes * sizeof(typename Matrix::Scalar);
    if (stage_values && fullest <= max_scratch_bytes) {
      return for_each_warp_in_teams<block_threads>(
          label, exec, form.count(), static_cast<int>(fullest),
          tallied(SlicesKernel<Sliced, Matrix, Ops, true>{form.pattern, A, ops}));
    }
    constexpr int sum_bytes = sizeof(typename Ops::Y) * Ops::width;
    constexpr int resident = sum_bytes <= 4 ? 1280 : sum_bytes <= 8 ? 1024 : 768;
    for_each_warp<resident>(
        label, exec, form.count(),
        tallied(SlicesKernel<Sliced, Matrix, Ops, false>{form.pattern, A, ops}));
  }
};

}  // namespace rowfold::detail
