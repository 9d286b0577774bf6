// The engine's members. None is inline, so a program that uses a compiled engine skips them all.
#pragma once

#include <rowfold/detail/plan/engine.hpp>
#include <rowfold/detail/plan/operator_map.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

namespace rowfold::detail {

template <class Exec, class Scalar, class Ordinal, class Offset>
Engine<Exec, Scalar, Ordinal, Offset>::Engine(const Exec& exec, const Matrix& A,
                                              const Options& options, const Hooks* hooks)
    : map_(
          std::make_unique<OperatorMap<Exec, Matrix>>(exec, A, options, hooks ? *hooks : Hooks())) {
  if (checks_everything())
    map_->audit.emplace().accept(exec, map_->matrix.rows(true), map_->options);
}

template <class Exec, class Scalar, class Ordinal, class Offset>
Engine<Exec, Scalar, Ordinal, Offset>::~Engine() = default;

template <class Exec, class Scalar, class Ordinal, class Offset>
void Engine<Exec, Scalar, Ordinal, Offset>::prepare(const Exec& exec, Use use) {
  map_->ready(exec, use);
}

template <class Exec, class Scalar, class Ordinal, class Offset>
template <class Ops>
void Engine<Exec, Scalar, Ordinal, Offset>::multiply(const Exec& exec, bool transposed,
                                                     const Ops& ops) {
  const auto& product = map_->ready(exec, use_of<Matrix>(transposed, ops));
  const Matrix A = product.rows(map_->matrix);
  if (!multiplied_trivially(exec, A, ops)) product.apply(exec, A, ops);
}

template <class Exec, class Scalar, class Ordinal, class Offset>
template <class Y>
void Engine<Exec, Scalar, Ordinal, Offset>::dot(const Exec& exec, const OneDot<Y>& ops,
                                                DotResult<Y> result) {
  const auto& product = map_->ready(exec, use_of<Matrix>(false, ops));
  const Matrix A = product.rows(map_->matrix);
  if (!map_->dot_parts)
    map_->dot_parts.emplace(map_->options.max_extra_bytes - map_->matrix.bytes(false));
  if (!multiplied_trivially(exec, A, ops)) {
    OneDot<Y> fused = ops;
    const auto tally = [&](const auto& passes) { return passes.tally(fused, *map_->dot_parts); };
    if (const std::int64_t tasks = product.with_passes(exec, A, tally))
      return add_up(exec, tasks, fused, result);
    product.apply(exec, A, plain(ops));
  }
  add_up(exec, ops.y_rows, ops, result);
}

template <class Exec, class Scalar, class Ordinal, class Offset>
void Engine<Exec, Scalar, Ordinal, Offset>::refresh(const Exec& exec, const Matrix& B) {
  map_->refresh(exec, B);
}

template <class Exec, class Scalar, class Ordinal, class Offset>
std::size_t Engine<Exec, Scalar, Ordinal, Offset>::extra_bytes() const {
  return map_->matrix.bytes(false) + map_->matrix.bytes(true) +
         (map_->dot_parts ? map_->dot_parts->bytes() : 0);
}

template <class Exec, class Scalar, class Ordinal, class Offset>
const Decision& Engine<Exec, Scalar, Ordinal, Offset>::decision(bool transposed) const {
  return map_->latest(transposed).decision;
}

template <class Exec, class Scalar, class Ordinal, class Offset>
const KernelTraits& Engine<Exec, Scalar, Ordinal, Offset>::traits(bool transposed) const {
  return traits_of(map_->latest(transposed).product.choice().kernel);
}

template <class Exec, class Scalar, class Ordinal, class Offset>
Decision Engine<Exec, Scalar, Ordinal, Offset>::pick(const Exec& exec, const Matrix& A,
                                                     const Options& options, Use use) {
  OperatorMap<Exec, Matrix> map(exec, A, options);
  use.transposed = map.flips(use.transposed);
  const auto by_building = [&] {  // Only that shows whether some forms suit A.
    map.options.tune = false;
    return map.entry_for(exec, use).decision;
  };
  if (options.compress) return by_building();
  const Planner<Exec, Matrix> planner(exec, map.matrix, map.options, map.hooks, use);
  const std::vector<Choice>& choices = planner.choices();
  if (traits_of(choices.front().kernel).has(tentative)) return by_building();
  Decision decision{choices.front().name(), choices.front().reason, choices.front().bytes};
  if (options.tune && choices.size() > 1) {
    decision.reason +=
        "; a plan would time it against " + std::to_string(choices.size() - 1) + " more";
    for (const Choice& rival : choices)
      decision.extra_bytes = std::max(decision.extra_bytes, rival.bytes);
  }
  return decision;
}

template <class Exec, class Scalar, class Ordinal, class Offset>
template <class Ops>
void Engine<Exec, Scalar, Ordinal, Offset>::multiply_unplanned(const Exec& exec, bool transposed,
                                                               const Matrix& given,
                                                               const Ops& ops) {
  const Matrix A = trimmed_if_host<Exec>(given);
  if (multiplied_trivially(exec, A, ops)) return;
  const auto run = [&](const auto& kernel) {
    using Chosen = std::decay_t<decltype(kernel)>;
    Passes<Chosen, Exec, Matrix>{kernel, exec, A, {}, transposed}(ops);
  };
  std::visit(run, without_set_up(
                      problem_of(exec, A, size_of(A), use_of<Matrix>(transposed, ops), nullptr)));
}

}  // namespace rowfold::detail
