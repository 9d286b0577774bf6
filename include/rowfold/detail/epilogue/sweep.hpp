// Takes a step on a CPU, in a run of rows whose plain sums stand in y.
#pragma once

#include <rowfold/detail/epilogue/fused.hpp>

#include <cstdint>
#include <type_traits>

namespace rowfold::detail {

/// A CPU's vector routines write plain sums to y. This many are then swept, while in the L1 cache.
inline constexpr std::int64_t sweep_rows = 512;

/// `ops` is a copy, which no store can alias.
template <StepKind kind, class Ops>
void sweep_as(const Ops ops, std::int64_t first, std::int64_t last) {
  const auto& step = ops.step;
  const bool contiguous = ops.x.contiguous() && ops.y.contiguous() && step.b.contiguous() &&
                          (kind == StepKind::residual || step.inverse_diagonal.contiguous()) &&
                          (kind != StepKind::chebyshev || step.w.contiguous());
  if (contiguous) {
    for (int vector = 0; vector < ops.vectors(); ++vector) {
      for (std::int64_t row = first; row < last; ++row) {
        step.template take<kind, UnitStride>(ops, row, vector, UnitStride::at(ops.y, row, vector));
      }
    }
    return;
  }
  for (std::int64_t row = first; row < last; ++row) {
    for (int vector = 0; vector < ops.vectors(); ++vector) {
      step.template take<kind>(ops, row, vector, ops.y(row, vector));
    }
  }
}

template <class Way, class Y>
void sweep_dot(const OneDot<Y>& ops, std::int64_t first, std::int64_t last) {
  constexpr int chains = 4;  // Or each addition waits for the one before.
  const auto term = [&](std::int64_t row) {
    return ops.step.template term<Way>(row, Way::at(ops.y, row, 0));
  };
  Widened<Y> sums[chains] = {};
  for (; first + chains <= last; first += chains) {
    for (int k = 0; k < chains; ++k) sums[k] += term(first + k);
  }
  for (; first < last; ++first) sums[0] += term(first);
  for (const auto& sum : sums) *ops.step.tally += sum;
}

/// In rows [first, last) of every vector. Does nothing if the operands take no step.
template <class Ops>
void sweep([[maybe_unused]] const Ops& ops, [[maybe_unused]] std::int64_t first,
           [[maybe_unused]] std::int64_t last) {
  if constexpr (takes_a_dot<Ops>) {
    if (ops.y.contiguous() && ops.step.z.contiguous())
      return sweep_dot<UnitStride>(ops, first, last);
    sweep_dot<AnyStride>(ops, first, last);
  } else if constexpr (is_fused<Ops> && std::is_same_v<typename Ops::X, typename Ops::Y>) {
    switch (ops.step.kind) {
      case StepKind::none:
        return;
      case StepKind::residual:
        return sweep_as<StepKind::residual>(ops, first, last);
      case StepKind::jacobi:
        return sweep_as<StepKind::jacobi>(ops, first, last);
      case StepKind::chebyshev:
        return sweep_as<StepKind::chebyshev>(ops, first, last);
    }
  }
}

}  // namespace rowfold::detail
