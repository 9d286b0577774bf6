// The heart of a plan: a prepared matrix, and the operator for each use of it.
#pragma once

#include <rowfold/detail/core/compat.hpp>
#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/plan/audit.hpp>
#include <rowfold/detail/plan/planner.hpp>

#include <algorithm>
#include <list>
#include <optional>
#include <utility>
#include <vector>

namespace rowfold::detail {

template <class Exec, class Matrix>
struct OperatorMap {
  struct Entry {
    Use use;
    Operator<Exec, Matrix> product;
    Decision decision = {};
  };

  Options options;
  Hooks hooks;
  PreparedMatrix<Exec, Matrix> matrix;
  Exec last_used;
  /// The latest first. Callers keep references to the decisions.
  std::list<Entry> entries;
  std::optional<DotParts<Exec>> dot_parts;
  std::optional<Audit> audit;

  OperatorMap(const Exec& exec, const Matrix& A, const Options& given, Hooks given_hooks = {})
      : options(with_implications(given, A)),
        hooks(std::move(given_hooks)),
        matrix(exec, A, options.live_pattern && !follows_pattern(options, A.block, true)),
        last_used(exec) {}

  static Options with_implications(Options given, const Matrix& A) {
    if (given.symmetric) check_square(A.rows * A.block, A.cols * A.block);
    given.pack = given.pack || given.compress;
    return given;
  }

  /// The transpose of a symmetric matrix is itself.
  bool flips(bool transposed) const {
    return transposed && !options.symmetric && !matrix.found_symmetry();
  }

  /// Work on two instances must not share a workspace.
  void move_to(const Exec& exec) {
    if (same_instance(exec, last_used)) return;
    const auto is_shared = [&](const Entry& entry) {
      return entry.product.has_workspace() ||
             (options.live_pattern && !entry.product.follows_pattern());
    };
    if ((dot_parts && dot_parts->bytes() > 0) ||
        std::any_of(entries.begin(), entries.end(), is_shared)) {
      fence(last_used, "rowfold::change_of_instance");
    }
    last_used = exec;
  }

  const Operator<Exec, Matrix>& ready(const Exec& exec, Use use) {
    move_to(exec);
    if (audit) audit->check(exec, matrix.rows(true), options);
    use.transposed = flips(use.transposed);
    if (options.live_pattern && !options.pack &&
        !follows_pattern(options, matrix.rows(true).block, use.transposed) &&
        matrix.renew_pattern(exec)) {
      plan_again(exec, [](const auto& product) { return !product.follows_pattern(); });
    }
    return entry_for(exec, use).product;
  }

  /// Sets the use up if it is new.
  const Entry& entry_for(const Exec& exec, const Use& use) {
    const auto known = std::find_if(entries.begin(), entries.end(),
                                    [&](const Entry& entry) { return entry.use == use; });
    if (known != entries.end()) {
      entries.splice(entries.begin(), entries, known);
    } else {
      entries.push_front({use, set_up(exec, use)});
      matrix.drop_unused();
      explain(entries.front());
    }
    return entries.front();
  }

  Operator<Exec, Matrix> set_up(const Exec& exec, const Use& use) {
    // A trial multiplies one vector, which says nothing about interleaved ones.
    Options own = options;
    own.tune = own.tune && !use.interleaved;
    const Use plain = plain_use<Matrix>(use.transposed);
    if (own.tune && !(use == plain)) return entry_for(exec, plain).product;
    try {
      return Planner<Exec, Matrix>(exec, matrix, own, hooks, use).build();
    } catch (...) {
      matrix.drop_unused();
      throw;
    }
  }

  /// Goes on with B's arrays.
  void refresh(const Exec& exec, const Matrix& B) {
    matrix.rebind(B);
    move_to(exec);
    if (audit) audit->accept(exec, matrix.rows(true), options);
    if (!options.pack) return;
    const bool renewed = matrix.renew_pattern(exec);
    if (!renewed) matrix.refresh(exec);
    plan_again(exec, [&](const auto& product) { return renewed || !product.pays(); });
    for (Entry& entry : entries) {
      if (entry.product.fit() != nullptr) explain(entry);
    }
  }

  void explain(Entry& entry) const {
    const Choice& choice = entry.product.choice();
    const ValueFit* fit = entry.product.fit();
    entry.decision = {choice.name(),
                      (fit ? describe_fit(*fit, matrix.rows(false).nnz()) : "") + choice.reason,
                      matrix.bytes(entry.use.transposed)};
  }

  /// For the uses whose operators are `outdated`.
  template <class Outdated>
  void plan_again(const Exec& exec, Outdated outdated) {
    std::vector<Use> uses;
    for (const Entry& entry : entries) uses.insert(uses.begin(), entry.use);
    entries.remove_if([&](const Entry& entry) { return outdated(entry.product); });
    if (entries.size() == uses.size()) return;
    fence(exec, "rowfold::set_up");
    matrix.drop_unused();
    for (const Use& use : uses) entry_for(exec, use);
  }

  const Entry& latest(bool transposed) const {
    for (const Entry& entry : entries) {
      if (entry.use.transposed == flips(transposed)) return entry;
    }
    fail_misuse("that mode has not been set up; call prepare or apply first");
  }
};

}  // namespace rowfold::detail
