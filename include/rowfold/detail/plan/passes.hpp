// Runs a kernel on any operands: cuts the vectors into the passes that it takes, and follows
// it with the step if it cannot fuse that.
#pragma once

#include <rowfold/detail/epilogue/second_pass.hpp>
#include <rowfold/detail/kernels/kernel.hpp>

#include <type_traits>

namespace rowfold::detail {

/// Whether the kernel is compiled with that feature for this execution space.
template <class Kernel, class Exec>
constexpr bool offers(Ability feature) {
  constexpr KernelTraits traits = Kernel::traits;
  if (Backend<Exec>::gpu) return traits.has(feature) && traits.has(for_gpus);
  return traits.has(feature) && (traits.has(for_cpus) || has_warps<Exec>);
}

template <class Kernel, class Exec, class Matrix>
struct Passes {
  const Kernel& kernel;
  const Exec& exec;
  const Matrix& A;
  const FormOf<Kernel, Exec, Matrix>& form;
  bool transposed;

  template <class X, class Y>
  void operator()(const One<X, Y>& ops) const {
    run(ops);
  }

  template <class Y, class Diagonal>
  void operator()(const OneStep<Y, Diagonal>& ops) const {
    if constexpr (has<fuses>) {
      if (can_fuse(ops)) return kernel.apply(exec, A, form, ops);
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
    if constexpr (has<wide>) width = kernel.vectors_per_pass(exec, A, form, ops);
    for (int first = 0; first < ops.count; first += width) {
      const int count = lesser(width, ops.count - first);
      if (count == 1) {
        run_one(ops, first);
      } else if constexpr (has<wide>) {
        run(ops.some(first, count));
      }
    }
  }

  /// Leaves each task's share of the dot product in `parts`. Returns how many there are, or zero
  /// if it has done nothing.
  template <class Y>
  std::int64_t tally([[maybe_unused]] OneDot<Y>& ops,
                     [[maybe_unused]] DotParts<Exec>& parts) const {
    if constexpr (has<tallies>) {
      const std::int64_t tasks = kernel.fused_tasks(exec, A, form, ops);
      ops.step.parts = tasks > 0 ? parts.template reserve<Widened<Y>>(exec, tasks) : nullptr;
      if (ops.step.parts == nullptr) return 0;
      kernel.apply(exec, A, form, ops);
      return tasks;
    } else {
      return 0;
    }
  }

 private:
  template <Ability feature>
  static constexpr bool has = offers<Kernel, Exec>(feature);

  template <class Ops>
  bool can_fuse([[maybe_unused]] const Ops& ops) const {
    if constexpr (has<fuses>) {
      return kernel.fused_tasks(exec, A, form, ops) > 0;
    } else {
      return false;
    }
  }

  template <class X, class Y, class Diagonal>
  void run_one(const Many<X, Y, Diagonal>& ops, int vector) const {
    if constexpr (has<fuses> && std::is_same_v<X, Y>) {
      if (takes_a_step(ops)) {
        return (*this)(OneStep<Y, Diagonal>{ops.one(vector), ops.step.from(vector)});
      }
    }
    run(ops.one(vector));
  }

  template <class Ops>
  void run(const Ops& ops) const {
    if constexpr (Kernel::traits.has(scatters)) {
      if (transposed) return kernel.scatter(exec, A, form, ops);
    }
    kernel.apply(exec, A, form, ops);
  }
};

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
