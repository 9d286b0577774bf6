// C = A * B for sparse A and B, where B has few columns.
#pragma once

#include <rowfold/coo.hpp>
#include <rowfold/csr.hpp>
#include <rowfold/detail/api/call.hpp>
#include <rowfold/detail/core/compat.hpp>
#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/core/lifetime.hpp>
#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/spgemm/product.hpp>
#include <rowfold/options.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <type_traits>

namespace rowfold {

/// Holds C = A * B, and computes its values again while the patterns of A and B stay the same. It
/// keeps their Views alive. One host thread at a time may use a plan.
template <class ExecutionSpace, class AMatrix, class BMatrix = AMatrix>
class SpgemmPlan {
  static_assert((detail::takes_matrix_on<ExecutionSpace, AMatrix>(), true));
  static_assert((detail::takes_matrix_on<ExecutionSpace, BMatrix>(), true));
  static_assert(!detail::has_blocks<AMatrix> && !detail::has_blocks<BMatrix>,
                "rowfold::spgemm takes no block matrix");
  static_assert(std::is_same_v<detail::CsrRefOf<AMatrix>, detail::CsrRefOf<BMatrix>>,
                "rowfold::spgemm: A and B must have the same scalar, ordinal and offset types");

  using Product = detail::thin::Product<ExecutionSpace, detail::CsrRefOf<AMatrix>>;

 public:
  /// A rowfold::Csr of the factors' types, in the execution space's memory.
  using product_type = typename Product::Result;

  /// An empty plan, to be assigned to.
  SpgemmPlan() = default;

  /// Checks both patterns and waits for C's size, and on a GPU for the order of its terms. The rest
  /// of C follows asynchronously on `exec`.
  SpgemmPlan(const ExecutionSpace& exec, const AMatrix& A, const BMatrix& B,
             const SpgemmOptions& options = {})
      : state_(new State{A, B, exec, {exec, detail::thin::survey_factors(exec, A, B), options}}) {
    state_->product.prepare_to_refresh(exec);
  }

  /// Each row's columns ascend. A copy shares the Views, and may outlive the plan.
  const product_type& product() const { return state().product.result(); }

  /// Overwrites C's values from those that A and B now hold, asynchronously. Never allocates, and
  /// fences only if `exec` has changed.
  void refresh_values(const ExecutionSpace& exec) {
    State& current = state();
    if (!detail::same_instance(exec, current.last_used)) {
      detail::fence(current.last_used, "rowfold::change_of_instance");
      current.last_used = exec;
    }
    current.product.refresh(exec);
  }

  /// Goes on with other matrices of the same patterns, and refreshes. Only sizes are checked.
  void rebind(const ExecutionSpace& exec, const AMatrix& A, const BMatrix& B) {
    State& current = state();
    detail::check_same_extents(detail::extents_of(current.A), detail::extents_of(A));
    detail::check_same_extents(detail::extents_of(current.B), detail::extents_of(B));
    current.product.rebind(detail::thin::reference_factors(A, B));
    current.A = A;
    current.B = B;
    refresh_values(exec);
  }

  /// The memory that the plan keeps besides C. It is less than that of A and B together.
  std::size_t extra_bytes() const { return state_ ? decision().extra_bytes : 0; }

  /// What runs, and why.
  const Decision& decision() const { return state().product.decision(); }

 private:
  struct State {
    AMatrix A;
    BMatrix B;
    ExecutionSpace last_used;
    Product product;
  };

  State& state() const {
    if (!state_)
      detail::fail_misuse("this plan is empty: it was never given a matrix, or was moved");
    return *state_;
  }

  detail::UntilFinalize<State> state_;
};

/// A * B as a rowfold::Csr with ascending columns. An entry that cancels to zero is kept.
template <class ExecutionSpace, class AMatrix, class BMatrix>
auto spgemm(const ExecutionSpace& exec, const AMatrix& A, const BMatrix& B,
            const SpgemmOptions& options = {}) {
  // The plan checks the types, but would also prepare for a refresh.
  using Result = typename SpgemmPlan<ExecutionSpace, AMatrix, BMatrix>::product_type;
  using Product = detail::thin::Product<ExecutionSpace, detail::CsrRefOf<AMatrix>>;
  return Result(Product(exec, detail::thin::survey_factors(exec, A, B), options).result());
}

}  // namespace rowfold
