// Runs a built kernel on any operands: cuts the vectors into the passes that it takes, and follows
// it with the step if it cannot fuse that.
#pragma once

#include <rowfold/detail/epilogue/second_pass.hpp>
#include <rowfold/detail/kernels/kernel.hpp>

#include <type_traits>

namespace rowfold::detail {

/// Whether the kernel is compiled with that feature for this execution space.
template <class Parameters, class Exec>
constexpr bool offers(KernelTraits::Flag feature) {
  constexpr KernelTraits traits = Parameters::traits;
  if (Backend<Exec>::gpu) return traits.has(feature) && traits.has(KernelTraits::for_gpus);
  return traits.has(feature) && (traits.has(KernelTraits::for_cpus) || has_warps<Exec>);
}

template <class Parameters, class Exec, class Matrix>
struct Passes {
  const Built<Parameters, Exec, Matrix>& kernel;
  const Exec& exec;
  const Matrix& A;
  bool scatters;

  template <class X, class Y>
  void operator()(const One<X, Y>& ops) const {
    run(ops);
  }

  template <class Y, class Diagonal>
  void operator()(const OneStep<Y, Diagonal>& ops) const {
    if constexpr (has<KernelTraits::fuses>) {
      if (can_fuse(ops)) return kernel.apply(exec, A, ops);
    }
    run(plain(ops));
    sweep_all(exec, ops);
  }

  template <class X, class Y, class Diagonal>
  void operator()(const Many<X, Y, Diagonal>& ops) const {
    if (takes_a_step(ops) && !can_fuse(ops)) {
      (*this)(plain(ops));
      return sweep_all(exec, ops);
    }
    int width = 1;
    if constexpr (has<KernelTraits::wide>) width = kernel.vectors_per_pass(ops);
    for (int first = 0; first < ops.count; first += width) {
      const int count = lesser(width, ops.count - first);
      if (count == 1) {
        run_one(ops, first);
      } else if constexpr (has<KernelTraits::wide>) {
        run(ops.some(first, count));
      }
    }
  }

  /// Leaves each task's share of the dot product in `parts`. Returns how many there are, or zero
  /// if it has done nothing.
  template <class Y>
  std::int64_t tally([[maybe_unused]] OneDot<Y>& ops,
                     [[maybe_unused]] DotParts<Exec>& parts) const {
    if constexpr (has<KernelTraits::tallies>) {
      const std::int64_t tasks = kernel.fused_tasks(exec, A, ops);
      ops.step.parts = tasks > 0 ? parts.template reserve<Widened<Y>>(exec, tasks) : nullptr;
      if (ops.step.parts == nullptr) return 0;
      kernel.apply(exec, A, ops);
      return tasks;
    } else {
      return 0;
    }
  }

 private:
  template <KernelTraits::Flag feature>
  static constexpr bool has = offers<Parameters, Exec>(feature);

  template <class Ops>
  bool can_fuse([[maybe_unused]] const Ops& ops) const {
    if constexpr (has<KernelTraits::fuses>) {
      return kernel.fused_tasks(exec, A, ops) > 0;
    } else {
      return false;
    }
  }

  template <class X, class Y, class Diagonal>
  void run_one(const Many<X, Y, Diagonal>& ops, int vector) const {
    if constexpr (has<KernelTraits::fuses> && std::is_same_v<X, Y>) {
      if (takes_a_step(ops)) {
        return (*this)(OneStep<Y, Diagonal>{ops.one(vector), ops.step.from(vector)});
      }
    }
    run(ops.one(vector));
  }

  template <class Ops>
  void run(const Ops& ops) const {
    if constexpr (Parameters::traits.has(KernelTraits::scatters)) {
      if (scatters) return kernel.scatter(exec, A, ops);
    }
    kernel.apply(exec, A, ops);
  }
};

template <class Parameters, class Exec, class Matrix>
Passes<Parameters, Exec, Matrix> passes_of(const Built<Parameters, Exec, Matrix>& kernel,
                                           const Exec& exec, const Matrix& A, bool scatters) {
  return {kernel, exec, A, scatters};
}

/// If alpha is zero or A has no entries, y is only scaled, and neither A nor x is read.
template <class Exec, class Matrix, class Ops>
bool multiplied_trivially(const Exec& exec, const Matrix& A, const Ops& ops) {
  if (ops.empty()) return true;
  if (A.nnz() > 0 && A.rows > 0 && A.cols > 0 && !is_zero(ops.alpha)) return false;
  scale(exec, plain(ops));
  if constexpr (is_fused<Ops> && !takes_a_dot<Ops>) {
    if (takes_a_step(ops)) sweep_all(exec, ops);
  }
  return true;
}

}  // namespace rowfold::detail
