// ell and sell: values packed in column-major slices, so that a thread per row reads them in order.
// ell pads all slices to the longest row. sell pads each to its own, and may sort rows to pad less.
#pragma once

#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/kernels/sliced/padded_lane.hpp>
#include <rowfold/detail/kernels/sliced/parameters.hpp>
#include <rowfold/detail/kernels/sliced/sliced_pattern.hpp>
#include <rowfold/detail/kernels/sliced/slicer.hpp>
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
    if (index + lookahead < static_cast<std::int64_t>(pattern.slices.extent(0))) {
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

template <class Parameters, class Exec, class Matrix>
class PackedSlices : public Kernel {
  using Builder = Slicer<Exec, Matrix>;
  using Scalar = typename Matrix::Scalar;

 public:
  static std::size_t bytes_needed(const Statistics& statistics, const Parameters& parameters) {
    return Builder::bytes_needed(statistics, rules(parameters));
  }

  PackedSlices(const Exec& exec, const Matrix& A, const Statistics& statistics,
               const Parameters& parameters)
      : sliced_(exec, A, statistics, rules(parameters)) {
    refresh(exec, A.values);
  }

  std::size_t bytes() const { return sliced_.bytes(); }

  void refresh(const Exec& exec, Array<const Scalar> live) const {
    sliced_.packed.refresh(exec, live);
  }

  template <class Ops>
  std::int64_t fused_tasks(const Exec& exec, const Matrix&, const Ops& ops) const {
    if constexpr (slices_fit_registers<Exec, Matrix, Ops>) {
      if (has_contiguous_routines(ops)) return vector_slice_tasks(exec, sliced_.pattern, ops);
    }
    return sliced_.count();
  }

  template <class Ops>
  void apply(const Exec& exec, [[maybe_unused]] const Matrix& A, const Ops& ops) const {
    static const std::string label = std::string("rowfold::") + Parameters::traits.name;
    const auto& pattern = sliced_.pattern;
    if constexpr (slices_fit_registers<Exec, Matrix, Ops>) {
      if (has_contiguous_routines(ops)) {
        return sum_vector_slices(label, exec, A, pattern, sliced_.packed.values.data(), {}, ops);
      }
    }
    constexpr int sum_bytes = sizeof(typename Ops::Y) * Ops::width;
    constexpr int resident = sum_bytes <= 4 ? 2048 : sum_bytes <= 8 ? 1536 : 768;
    for_each_warp<resident>(label, exec, sliced_.count(),
                            tallied(SellKernel<typename Builder::Sliced, Scalar, Ops>{
                                pattern, sliced_.packed.values, ops}));
  }

 private:
  static constexpr int padding_bytes = sizeof(Scalar) + sizeof(typename Matrix::Offset);

  static SliceRules rules(const Sell& sell) { return {sell.sort_rows, false, true, padding_bytes}; }
  static SliceRules rules(const Ell&) { return {false, true, true, padding_bytes}; }

  Builder sliced_;
};

template <class Exec, class Matrix>
class Built<Sell, Exec, Matrix> : public PackedSlices<Sell, Exec, Matrix> {
 public:
  using PackedSlices<Sell, Exec, Matrix>::PackedSlices;
};

template <class Exec, class Matrix>
class Built<Ell, Exec, Matrix> : public PackedSlices<Ell, Exec, Matrix> {
 public:
  using PackedSlices<Ell, Exec, Matrix>::PackedSlices;
};

}  // namespace rowfold::detail
