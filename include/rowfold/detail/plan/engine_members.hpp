// The engine's members. None is inline, so a program that uses a compiled engine skips them all.
#pragma once

#include <rowfold/detail/core/compat.hpp>
#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/matrix/digest.hpp>
#include <rowfold/detail/matrix/survey.hpp>
#include <rowfold/detail/plan/audit.hpp>
#include <rowfold/detail/plan/direction.hpp>
#include <rowfold/detail/plan/engine.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

namespace rowfold::detail {

inline Options with_implications(Options options) {
  options.pack = options.pack || options.compress;
  return options;
}

/// Checks the pattern and the options, and narrows A to the entries that its rows use.
template <class Exec, class Matrix>
Grounds<Matrix> grounds_for(const Exec& exec, Matrix A, const Options& options,
                            const Hooks& hooks) {
  if (options.symmetric) check_square(A.rows * A.block, A.cols * A.block);
  A = with_readable_rows(A);
  const Statistics statistics = survey_and_trim(exec, A);
  return {A, statistics, options, hooks};
}

/// In the result, `live_pattern` means that the kernels themselves must follow the pattern. They
/// then see the whole of A's arrays.
template <class Matrix>
Grounds<Matrix> for_direction(Grounds<Matrix> grounds, const Matrix& whole, bool transposed) {
  bool& live = grounds.options.live_pattern;
  live = live && !derives_from_pattern(grounds.options, whole.block, transposed);
  if (live) {
    grounds.A = whole;
    grounds.statistics.unused = whole.nnz() - grounds.statistics.nnz;
  }
  return grounds;
}

template <class Exec, class Scalar, class Ordinal, class Offset>
struct Engine<Exec, Scalar, Ordinal, Offset>::State {
  struct Side {
    Grounds<Matrix> grounds;
    /// Of the pattern, if that may change and the kernels cannot follow it.
    std::optional<std::uint64_t> digest = {};
    Direction<Exec, Matrix> direction = {};

    Matrix A() const {
      return grounds.options.live_pattern ? trimmed_if_host<Exec>(grounds.A) : grounds.A;
    }
  };

  Matrix whole;
  Options options;
  Exec last_used;
  Side sides[2] = {};  ///< For A and for its transpose.
  std::optional<DotParts<Exec>> dot_parts = {};
  std::optional<Audit> audit = {};

  void start(const Exec& exec, bool transposed, const Grounds<Matrix>& grounds) {
    Side& side = sides[transposed] = {for_direction(grounds, whole, transposed)};
    if (options.live_pattern && !side.grounds.options.live_pattern) {
      side.digest =
          transposed && options.pack ? sides[0].digest : pattern_digest(exec, side.A().graph());
    }
  }

  bool has_changed(const Exec& exec, const Side& side) const {
    return side.digest && side.digest != pattern_digest(exec, side.A().graph());
  }

  /// The transpose of a symmetric matrix is itself.
  bool flips(bool transposed) const {
    return transposed && !options.symmetric && !sides[0].direction.found_symmetry();
  }

  /// Work on two instances must not share a workspace.
  void move_to(const Exec& exec) {
    if (same_instance(exec, last_used)) return;
    bool shared = dot_parts && dot_parts->bytes() > 0;
    for (const Side& side : sides) {
      shared = shared || side.digest;
      for (const auto& product : side.direction.products())
        shared = shared || product->has_workspace();
    }
    if (shared) fence(last_used, "rowfold::change_of_instance");
    last_used = exec;
  }

  /// The product, which is null if A has no entries, and A as it should see it.
  std::pair<const Product<Exec, Matrix>*, Matrix> ready(const Exec& exec, Use use) {
    move_to(exec);
    if (audit) audit->check(exec, whole, options);
    use.transposed = flips(use.transposed);
    Side& side = sides[use.transposed];
    if (!options.pack && has_changed(exec, side)) {
      start(exec, use.transposed, grounds_for(exec, whole, options, side.grounds.hooks));
    }
    return {side.direction.serve(exec, side.grounds, use).product, side.A()};
  }
};

template <class Exec, class Scalar, class Ordinal, class Offset>
Engine<Exec, Scalar, Ordinal, Offset>::Engine(const Exec& exec, const Matrix& A,
                                              const Options& options, const Hooks& hooks)
    : state_(new State{with_readable_rows(A), with_implications(options), exec}) {
  const Grounds<Matrix> grounds = grounds_for(exec, A, state_->options, hooks);
  for (const bool transposed : {false, true}) state_->start(exec, transposed, grounds);
  if (checks_everything()) state_->audit.emplace().accept(exec, state_->whole, state_->options);
}

template <class Exec, class Scalar, class Ordinal, class Offset>
Engine<Exec, Scalar, Ordinal, Offset>::~Engine() = default;

template <class Exec, class Scalar, class Ordinal, class Offset>
void Engine<Exec, Scalar, Ordinal, Offset>::prepare(const Exec& exec, Use use) {
  state_->ready(exec, use);
}

template <class Exec, class Scalar, class Ordinal, class Offset>
template <class Ops>
void Engine<Exec, Scalar, Ordinal, Offset>::multiply(const Exec& exec, bool transposed,
                                                     const Ops& ops) {
  const auto [product, A] = state_->ready(exec, use_of<Matrix>(transposed, ops));
  if (!multiplied_trivially(exec, A, ops)) product->apply(exec, A, ops);
}

template <class Exec, class Scalar, class Ordinal, class Offset>
template <class Y>
void Engine<Exec, Scalar, Ordinal, Offset>::dot(const Exec& exec, const OneDot<Y>& ops,
                                                DotResult<Y> result) {
  State& state = *state_;
  const auto [product, A] = state.ready(exec, use_of<Matrix>(false, ops));
  if (!state.dot_parts) {
    state.dot_parts.emplace(state.options.max_extra_bytes - state.sides[0].direction.bytes());
  }
  if (!multiplied_trivially(exec, A, ops)) {
    OneDot<Y> fused = ops;
    if (const std::int64_t tasks = product->tally(exec, A, fused, *state.dot_parts)) {
      return add_up(exec, tasks, fused, result);
    }
    product->apply(exec, A, plain(ops));
  }
  add_up(exec, ops.y_rows, ops, result);
}

template <class Exec, class Scalar, class Ordinal, class Offset>
void Engine<Exec, Scalar, Ordinal, Offset>::refresh(const Exec& exec, const Matrix& B) {
  State& state = *state_;
  for (Matrix* A : {&state.whole, &state.sides[0].grounds.A, &state.sides[1].grounds.A}) {
    A->row_map = B.row_map;
    A->entries = B.entries;
    A->values = B.values;
  }
  state.move_to(exec);
  if (state.audit) state.audit->accept(exec, state.whole, state.options);
  if (!state.options.pack) return;
  if (state.has_changed(exec, state.sides[0])) {
    const auto grounds =
        grounds_for(exec, state.whole, state.options, state.sides[0].grounds.hooks);
    const auto uses = {state.sides[0].direction.uses(), state.sides[1].direction.uses()};
    for (const bool transposed : {false, true}) state.start(exec, transposed, grounds);
    for (const auto& some : uses) {
      for (const Use& use : some) state.ready(exec, use);
    }
    return;
  }
  for (auto& side : state.sides) side.direction.refresh(exec, side.grounds);
}

template <class Exec, class Scalar, class Ordinal, class Offset>
std::size_t Engine<Exec, Scalar, Ordinal, Offset>::extra_bytes() const {
  return state_->sides[0].direction.bytes() + state_->sides[1].direction.bytes() +
         (state_->dot_parts ? state_->dot_parts->bytes() : 0);
}

template <class Exec, class Scalar, class Ordinal, class Offset>
const Decision& Engine<Exec, Scalar, Ordinal, Offset>::decision(bool transposed) const {
  const auto* served = state_->sides[state_->flips(transposed)].direction.latest();
  if (served == nullptr) fail_misuse("that mode has not been set up; call prepare or apply first");
  return served->decision;
}

template <class Exec, class Scalar, class Ordinal, class Offset>
Decision Engine<Exec, Scalar, Ordinal, Offset>::pick(const Exec& exec, const Matrix& A,
                                                     const Options& options, Use use) {
  use.transposed = use.transposed && !options.symmetric;
  Grounds<Matrix> grounds = for_direction(grounds_for(exec, A, with_implications(options), {}),
                                          with_readable_rows(A), use.transposed);
  if (options.compress) {  // Only building a form shows whether it suits the values.
    grounds.options.tune = false;
    return Direction<Exec, Matrix>().serve(exec, grounds, use).decision;
  }
  const auto proposals = Direction<Exec, Matrix>().propose(exec, grounds, grounds.options, use);
  const Proposal& best = proposals.front();
  Decision decision{best.candidate.name(), best.candidate.reason, best.bytes};
  if (options.tune && proposals.size() > 1) {
    decision.reason +=
        "; a plan would time it against " + std::to_string(proposals.size() - 1) + " more";
    for (const Proposal& rival : proposals) {
      decision.extra_bytes = std::max(decision.extra_bytes, rival.bytes);
    }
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
  const Statistics size = size_of(A);
  const auto run = [&](const auto& parameters) {
    const Built<std::decay_t<decltype(parameters)>, Exec, Matrix> kernel(exec, A, size, parameters);
    passes_of(kernel, exec, A, transposed)(ops);
  };
  std::visit(run,
             without_set_up(problem_of(exec, A, size, use_of<Matrix>(transposed, ops), nullptr)));
}

}  // namespace rowfold::detail
