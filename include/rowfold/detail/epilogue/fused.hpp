// A step as the epilogue of a kernel. Kernels end each row with `ops.finish`, so operands that take
// a step there turn any kernel that sums whole rows into a fused one.
#pragma once

#include <rowfold/detail/epilogue/steps.hpp>
#include <rowfold/detail/matrix/operands.hpp>
#include <rowfold/detail/parallel/warp.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <type_traits>

namespace rowfold::detail {

template <class Plain, class StepType>
struct Fused : Plain {
  using Y = typename Plain::Y;

  StepType step;

  KOKKOS_FORCEINLINE_FUNCTION void finish(std::int64_t row, int vector, const Y& sum) const {
    if constexpr (Plain::width > 1) {
      if (step.idle()) return Plain::finish(row, vector, sum);
    }
    if constexpr (std::is_same_v<typename Plain::X, Y>) step(*this, row, vector, sum);
  }

  /// `length` of the vectors, from number `first` on.
  Fused some(int first, int length) const {
    return {this->template part<Plain::width>(first, length), step.from(first)};
  }
};

/// Several vectors always come with a step, which is idle in a plain product. Asking costs little
/// beside their work, and spares a second copy of each kernel.
template <class X, class Y, class Diagonal = Y>
using Many = Fused<Operands<X, Y, max_width>, Step<Y, Diagonal>>;

template <class Y, class Diagonal = Y>
using OneStep = Fused<One<Y, Y>, Step<Y, Diagonal>>;
template <class Y>
using OneDot = Fused<One<Y, Y>, Dot<Y>>;

template <class Ops>
inline constexpr bool is_fused = false;
template <class Plain, class StepType>
inline constexpr bool is_fused<Fused<Plain, StepType>> = true;

template <class Ops>
inline constexpr bool takes_a_dot = false;
template <class Y>
inline constexpr bool takes_a_dot<OneDot<Y>> = true;

template <class Ops>
KOKKOS_FORCEINLINE_FUNCTION bool takes_a_step([[maybe_unused]] const Ops& ops) {
  if constexpr (is_fused<Ops>) {
    return !ops.step.idle();
  } else {
    return false;
  }
}

/// The same product with no step.
template <class Ops>
auto plain(const Ops& ops) {
  if constexpr (Ops::width == 1) {
    return ops.one(0);
  } else {
    return Many<typename Ops::X, typename Ops::Y>{ops, {}};
  }
}

/// Runs each task of a kernel with a tally of its own, and stores that as the task's part.
template <class Functor>
struct Tallied : Functor {
  using Sum = Widened<typename decltype(Functor::ops)::Y>;

  void operator()(std::int64_t task) const {
    Sum tally(0);
    counting_in(tally)(task);
    this->ops.step.parts[task] = tally;
  }

  template <class Warp, class... Scratch>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Warp& warp, std::int64_t task,
                                              Scratch&... scratch) const {
    PerLane<Sum, Warp> tallies{};  // Lanes that a CPU plays in turn share the first.
    counting_in(tallies[0])(warp, task, scratch...);
    const Sum part = warp.sum(tallies);
    for (int lane : warp) {
      if (lane == 0) this->ops.step.parts[task] = part;
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Functor counting_in(Sum& tally) const {
    Functor own = *this;
    own.ops.step.tally = &tally;
    return own;
  }
};

/// The functor itself, unless its operands take a dot product.
template <class Functor>
decltype(auto) tallied(const Functor& functor) {
  if constexpr (takes_a_dot<decltype(Functor::ops)>) {
    return Tallied<Functor>{functor};
  } else {
    return functor;
  }
}

}  // namespace rowfold::detail
