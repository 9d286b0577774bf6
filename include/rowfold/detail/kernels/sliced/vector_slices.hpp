// Multiplies slices with a CPU's vector instructions, a lane of a register for each row.
#pragma once

#include <rowfold/detail/epilogue/sweep.hpp>
#include <rowfold/detail/kernels/host/host.hpp>
#include <rowfold/detail/kernels/sliced/sliced_pattern.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail {

/// A task is an equal share of slices plus steps.
template <class Scalar, class Ops>
struct VectorSellKernel {
  simd::Slices<Scalar> matrix;
  std::int64_t share;
  Ops ops;
  const simd::Routines<Scalar, SimdScalar<typename Ops::Y>>* routines;

  KOKKOS_FUNCTION std::int64_t start_of(std::int64_t task) const {
    return first_where(0, divide_up(matrix.rows, simd::slice_rows), [&](std::int64_t slice) {
      return matrix.slices[slice].first_step + slice >= task * share;
    });
  }

  /// Vectors after the first, or a fused step, find a few slices still in the cache.
  void operator()(std::int64_t task) const {
    const std::int64_t last = start_of(task + 1);
    const std::int64_t few = Ops::width > 1  ? 4
                             : is_fused<Ops> ? sweep_rows / simd::slice_rows
                                             : last;
    for (std::int64_t first = start_of(task), end = 0; first < last; first = end) {
      end = lesser((first / few + 1) * few, last);
      for (int vector = 0; vector < ops.vectors(); ++vector) {
        routines->slices(matrix, first, end, simd_operands(ops, vector));
      }
      if (takes_a_step(ops)) {
        sweep_places(first * simd::slice_rows, lesser(end * simd::slice_rows, matrix.rows));
      }
    }
  }

  void sweep_places(std::int64_t first, std::int64_t last) const {
    const bool whole_windows = first % sort_window == 0 && last % sort_window == 0;
    if (matrix.order == nullptr || whole_windows) return sweep(ops, first, last);
    for (std::int64_t place = first; place < last; ++place) {
      const std::int64_t row = place - place % sort_window + matrix.order[place];
      sweep(ops, row, row + 1);
    }
  }
};

template <class Exec, class Matrix, class Ops>
inline constexpr bool slices_fit_registers =
    vectorizable<Exec, Matrix, Ops>&& Backend<Exec>::lanes == simd::slice_rows;

/// A place in a slice is about a third of the work of an entry in a row.
template <class Sliced, class Ops>
std::int64_t vector_slice_work(const Sliced& pattern, const Ops& ops) {
  return pattern.places() * ops.vectors() / 3;
}

template <class Exec, class Sliced, class Ops>
int vector_slice_tasks(const Exec& exec, const Sliced& pattern, const Ops& ops) {
  const int threads = Backend<Exec>::processors(exec);
  return threads * tasks_per_thread(threads, vector_slice_work(pattern, ops));
}

/// The values are either plain or coded.
template <class Exec, class Matrix, class Sliced, class Ops>
void sum_vector_slices(const std::string& label, const Exec& exec, const Matrix& A,
                       const Sliced& pattern, const typename Matrix::Scalar* values,
                       simd::Codes codes, const Ops& ops) {
  using Scalar = SimdScalar<typename Matrix::Scalar>;
  const simd::Slices<Scalar> matrix{ops.y_rows,
                                    pattern.slices.data(),
                                    pattern.order.data(),
                                    pattern.steps.data(),
                                    pattern.columns.data(),
                                    simd_pointer(values),
                                    stays_cached(exec, A),
                                    codes};
  const int tasks = vector_slice_tasks(exec, pattern, ops);
  const std::int64_t items = pattern.steps.size() + pattern.slices.size();
  for_each_on_host(
      label, exec, tasks, vector_slice_work(pattern, ops),
      tallied(VectorSellKernel<Scalar, Ops>{matrix, divide_up(items, tasks), ops, simd::table()}));
}

}  // namespace rowfold::detail
