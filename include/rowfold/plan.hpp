// Analyse a matrix once, and multiply by it often.
#pragma once

#include <rowfold/csr.hpp>
#include <rowfold/detail/api/call.hpp>
#include <rowfold/detail/api/step_call.hpp>
#include <rowfold/detail/core/lifetime.hpp>
#include <rowfold/detail/engines.hpp>
#include <rowfold/detail/plan/problem.hpp>
#include <rowfold/options.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <optional>
#include <type_traits>

namespace rowfold {

template <class Device, class Matrix, class XVector, class YVector>
class SPMVHandle;

namespace detail {
struct PlanAccess;
}

/// A plan keeps A's Views alive and reads their live values, unless `options.pack` lets it copy
/// them. A's pattern must not change, unless `options.live_pattern` says that it may. One host
/// thread at a time may use a plan.
template <class ExecutionSpace, class Matrix>
class Plan {
 public:
  /// An empty plan, to be assigned to.
  Plan() = default;

  /// Checks A's pattern, and sets up modes N and C for one vector.
  Plan(const ExecutionSpace& exec, const Matrix& A, const Options& options = {})
      : Plan(exec, A, options, nullptr) {
    if constexpr (detail::takes_matrix_on<ExecutionSpace, Matrix>())
      state().engine.prepare(exec, detail::plain_use<Ref>(false));
  }

  /// Checks A's pattern, and sets up only what `apply` needs in that mode for such vectors.
  template <class XVector, class YVector>
  Plan(const ExecutionSpace& exec, const Matrix& A, const Options& options, const char* mode,
       const XVector& x, const YVector& y)
      : Plan(exec, A, options, nullptr) {
    prepare(exec, mode, x, y);
  }

  /// y = alpha * op(A) * x + beta * y, asynchronously on `exec`. The first call for a use sets it
  /// up. No other call allocates, and none fences unless `exec` has changed or a live pattern
  /// needs a checksum.
  template <class Alpha, class XVector, class Beta, class YVector>
  void apply(const ExecutionSpace& exec, const char* mode, const Alpha& alpha, const XVector& x,
             const Beta& beta, const YVector& y) const {
    if constexpr (detail::takes_product<ExecutionSpace, Matrix, XVector, YVector, Alpha, Beta>()) {
      multiply(exec, detail::check_call(mode, matrix(), x, y), alpha, x, beta, y);
    }
  }

  /// r = b - A * x. r may be b itself.
  template <class BVector, class XVector, class RVector>
  void residual(const ExecutionSpace& exec, const BVector& b, const XVector& x,
                const RVector& r) const {
    if constexpr (detail::takes_step<ExecutionSpace, Matrix, RVector, BVector, XVector>()) {
      const auto step = detail::residual_step(matrix(), b, x, r);
      if (step.b.data == r.data()) return multiply(exec, {}, -1, x, 1, r);
      take_step(exec, x, r, step);
    }
  }

  /// x_next = x + omega * D^-1 * (b - A * x)
  template <class Omega, class Diagonal, class BVector, class XVector, class NextVector>
  void jacobi_step(const ExecutionSpace& exec, const Omega& omega, const Diagonal& inverse_diagonal,
                   const BVector& b, const XVector& x, const NextVector& x_next) const {
    if constexpr (detail::takes_smoother<ExecutionSpace, Matrix, Diagonal, BVector, XVector,
                                         NextVector, NextVector, Omega>()) {
      take_step(exec, x, x_next,
                detail::jacobi_step(matrix(), omega, inverse_diagonal, b, x, x_next));
    }
  }

  /// w = alpha * D^-1 * (b - A * x) + beta * w, and x_next = x + w
  template <class Alpha, class Diagonal, class BVector, class XVector, class Beta, class WVector,
            class NextVector>
  void chebyshev_step(const ExecutionSpace& exec, const Alpha& alpha,
                      const Diagonal& inverse_diagonal, const BVector& b, const XVector& x,
                      const Beta& beta, const WVector& w, const NextVector& x_next) const {
    if constexpr (detail::takes_smoother<ExecutionSpace, Matrix, Diagonal, BVector, XVector,
                                         WVector, NextVector, Alpha, Beta>()) {
      take_step(exec, x, x_next,
                detail::chebyshev_step(matrix(), alpha, inverse_diagonal, b, x, beta, w, x_next));
    }
  }

  /// y = A * x, and result = z^H * y. A result in a rank-0 View stays on the device; a variable is
  /// waited for. The first call may allocate.
  template <class XVector, class YVector, class ZVector, class Result>
  void apply_dot(const ExecutionSpace& exec, const XVector& x, const YVector& y, const ZVector& z,
                 Result&& result) const {
    if constexpr (detail::takes_dot<ExecutionSpace, Matrix, XVector, YVector, ZVector, Result>()) {
      const auto ops = detail::dot_step(matrix(), x, y, z);
      state().engine.dot(exec, ops, detail::dot_result<detail::ScalarOf<YVector>>(result));
    }
  }

  /// Does now what the first `apply` with these arguments would set up.
  template <class XVector, class YVector>
  void prepare(const ExecutionSpace& exec, const char* mode, const XVector& x,
               const YVector& y) const {
    if constexpr (detail::takes_product<ExecutionSpace, Matrix, XVector, YVector>()) {
      const detail::Mode parsed = detail::check_call(mode, matrix(), x, y);
      const auto ops = detail::operands_of(parsed, 1, x, 0, y);
      state().engine.prepare(exec, detail::use_of<Ref>(parsed.transposed, ops));
    }
  }

  /// Copies A's values again, if the plan holds a copy. That is asynchronous, except under
  /// `compress`, which may also allocate, and under `live_pattern`.
  void refresh_values(const ExecutionSpace& exec) {
    state().engine.refresh(exec, detail::reference_to(matrix()));
  }

  /// Goes on with B, which must have A's pattern. Only its sizes are checked.
  void rebind(const ExecutionSpace& exec, const Matrix& B) {
    detail::check_same_extents(detail::extents_of(matrix()), detail::extents_of(B));
    const Ref ref = detail::reference_to(B);
    state().held.emplace(B);
    state().engine.refresh(exec, ref);
  }

  /// The memory that the plan keeps, for all uses set up so far.
  std::size_t extra_bytes() const { return state_ ? state_->engine.extra_bytes() : 0; }

  /// What runs in a mode that has been set up, and why, for the vectors of its latest use.
  const Decision& decision(const char* mode = "N") const {
    return state().engine.decision(detail::parse_mode(mode).transposed);
  }

 private:
  template <class, class, class, class>
  friend class SPMVHandle;
  friend struct detail::PlanAccess;

  // Wrong types have stand-ins, so that they give only the constructor's one error.
  using Space = std::conditional_t<Kokkos::is_execution_space<ExecutionSpace>::value,
                                   ExecutionSpace, Kokkos::DefaultExecutionSpace>;
  using Rows =
      std::conditional_t<detail::is_matrix<Matrix>, Matrix,
                         Csr<Kokkos::View<int*>, Kokkos::View<int*>, Kokkos::View<double*>>>;
  using Ref = detail::CsrRefOf<Rows>;

  struct State {
    /// Always there. A matrix with const ordinals cannot be assigned, only made anew.
    std::optional<Matrix> held;
    detail::EngineOf<Space, Rows> engine;
  };

  /// Sets up no use.
  Plan(const ExecutionSpace& exec, const Matrix& A, const Options& options,
       const detail::Hooks* hooks) {
    if constexpr (detail::takes_matrix_on<ExecutionSpace, Matrix>()) {
      state_ = detail::UntilFinalize<State>(
          new State{A, {exec, detail::reference_to(A), options, hooks}});
    }
  }

  State& state() const {
    if (!state_) {
      detail::fail_misuse("this plan is empty: it was never given a matrix, or was moved");
    }
    return *state_;
  }

  const Matrix& matrix() const { return *state().held; }

  template <class Alpha, class XVector, class Beta, class YVector>
  void multiply(const ExecutionSpace& exec, detail::Mode mode, const Alpha& alpha, const XVector& x,
                const Beta& beta, const YVector& y) const {
    detail::with_width<YVector>(detail::operands_of(mode, alpha, x, beta, y), [&](const auto& ops) {
      state().engine.multiply(exec, mode.transposed, ops);
    });
  }

  template <class XVector, class YVector, class Step>
  void take_step(const ExecutionSpace& exec, const XVector& x, const YVector& y,
                 const Step& step) const {
    detail::with_step(x, y, step,
                      [&](const auto& ops) { state().engine.multiply(exec, false, ops); });
  }

  detail::UntilFinalize<State> state_;
};

namespace detail {

struct PlanAccess {
  /// A plan with no use set up.
  template <class Exec, class Matrix>
  static Plan<Exec, Matrix> with_hooks(const Exec& exec, const Matrix& A, const Options& options,
                                       const Hooks& hooks) {
    return {exec, A, options, &hooks};
  }

  /// For one vector of A's own type.
  template <class Exec, class Matrix>
  static void prepare(const Plan<Exec, Matrix>& plan, const Exec& exec, const char* mode) {
    plan.state().engine.prepare(exec, plain_use<CsrRefOf<Matrix>>(parse_mode(mode).transposed));
  }

  /// Which of the kernels that go by the decision's name it is.
  template <class AnyPlan>
  static const char* strategy(const AnyPlan& plan, const char* mode) {
    return plan.state().engine.traits(parse_mode(mode).transposed).strategy;
  }
};

}  // namespace detail
}  // namespace rowfold
