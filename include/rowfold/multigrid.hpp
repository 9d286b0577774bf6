// A multigrid V-cycle over levels that the caller brings.
#pragma once

#include <rowfold/detail/core/lifetime.hpp>
#include <rowfold/detail/matrix/digest.hpp>
#include <rowfold/detail/multigrid/hierarchy.hpp>
#include <rowfold/multigrid_options.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace rowfold {

/// A cycle works on copies of the matrices, so they may change while it is in use. It keeps their
/// Views alive for `refresh_values`. One host thread at a time may use it.
template <class ExecutionSpace, class Matrix>
class Multigrid {
  using Matrices = std::vector<Matrix>;

 public:
  /// An empty cycle, to be assigned to.
  Multigrid() = default;

  /// A[0] is the finest level. P[l] takes level l + 1 to level l, and its conjugate transpose back.
  Multigrid(const ExecutionSpace& exec, const Matrices& A, const Matrices& P,
            const MultigridOptions& options = {})
      : Multigrid(exec, A, P, Matrices(), options) {}

  /// R[l] takes level l to level l + 1. As a template, this one leaves a `{}` to the options.
  template <class = void>
  Multigrid(const ExecutionSpace& exec, const Matrices& A, const Matrices& P, const Matrices& R,
            const MultigridOptions& options = {})
      : state_(new State{{A, P, R}, options, exec}) {
    static_assert((detail::takes_matrix_on<ExecutionSpace, Matrix>(), true));
    static_assert(std::is_floating_point_v<Scalar> || detail::is_complex<Scalar>,
                  "rowfold: a multigrid cycle needs real or complex floating-point values");
    const auto extents = state().given.map([](const Matrix& matrix, const char* name) {
      detail::check_extents(detail::extents_of(matrix), name);
      return detail::extents_of(matrix);
    });
    detail::check_hierarchy(extents, options, std::numeric_limits<Offset>::max());
    refresh_values(exec);
  }

  /// One V-cycle from x = 0, asynchronously on `exec`, for each of b's vectors. x is overwritten,
  /// and may be b itself. It does not allocate, and fences only if `exec` has changed.
  template <class BVector, class XVector>
  void apply(const ExecutionSpace& exec, const BVector& b, const XVector& x) const {
    static_assert((detail::takes_step<ExecutionSpace, Matrix, XVector, BVector>(), true));
    static_assert(std::is_same_v<detail::ScalarOf<XVector>, Scalar>,
                  "rowfold: b and x must have the scalar type of the cycle's matrices");
    const detail::Extents finest = detail::extents_of(state().given.A.front());
    const detail::Footprint shape = detail::footprint(x);
    detail::check_cycle_vectors(finest.rows * finest.block, detail::footprint(b), shape);
    move_to(exec);
    const auto run = [&](const auto& hierarchy) {
      for (std::int64_t j = 0; j < shape.columns; ++j) {
        hierarchy.apply(exec, detail::read_only(b).from(0, j),
                        detail::strided<Scalar>(x).from(0, j));
      }
    };
    if (!state().copy) detail::fail_misuse("the cycle's last refresh_values has failed");
    std::visit(run, *state().copy);
  }

  /// Takes the matrices as they now are, and waits. If it refuses them, the cycle stays as it was.
  void refresh_values(const ExecutionSpace& exec) {
    State& own = state();
    std::vector<std::uint64_t> patterns;
    const auto refs = own.given.map([&](const Matrix& matrix, const char* name) {
      Ref ref = detail::with_readable_rows(detail::reference_to(matrix));
      detail::check_and_trim(exec, ref, name);
      patterns.push_back(detail::pattern_digest(exec, ref.graph()));
      return ref;
    });
    const std::vector<double> reaches = detail::inspect(exec, refs.A);
    move_to(exec);

    std::optional<Copy> copy = std::exchange(own.copy, std::nullopt);
    if (std::exchange(own.patterns, patterns) != patterns) copy.reset();
    if (!copy && own.options.single_precision) copy.emplace(std::in_place_index<1>, exec, refs.A);
    if (!copy) copy.emplace(std::in_place_index<0>, exec, refs.A);
    std::visit([&](auto& hierarchy) { hierarchy.take(exec, refs, reaches, own.options); }, *copy);
    own.copy = std::move(copy);
  }

  /// The memory that the cycle keeps.
  std::size_t extra_bytes() const {
    if (!state_ || !state_->copy) return 0;
    return std::visit([](const auto& hierarchy) { return hierarchy.extra_bytes(); }, *state_->copy);
  }

 private:
  using Ref = detail::CsrRefOf<Matrix>;
  using Scalar = typename Ref::Scalar;
  using Single = std::conditional_t<std::is_same_v<Scalar, double>, float, Scalar>;
  using Offset = std::conditional_t<sizeof(typename Ref::Offset) <= sizeof(int), int, std::size_t>;
  using Copy = std::variant<detail::Hierarchy<ExecutionSpace, Ref, Scalar, Offset>,
                            detail::Hierarchy<ExecutionSpace, Ref, Single, Offset>>;

  struct State {
    detail::OfEachMatrix<Matrix> given;
    MultigridOptions options;
    ExecutionSpace last_used;
    /// The checksums of those from which the copy was made.
    std::vector<std::uint64_t> patterns = {};
    std::optional<Copy> copy = {};
  };

  State& state() const {
    if (!state_)
      detail::fail_misuse("this cycle is empty: it was never given levels, or was moved");
    return *state_;
  }

  /// Work on two instances must not share the cycle's vectors.
  void move_to(const ExecutionSpace& exec) const {
    if (detail::same_instance(exec, state().last_used)) return;
    detail::fence(state().last_used, "rowfold::change_of_instance");
    state().last_used = exec;
  }

  detail::UntilFinalize<State> state_;
};

}  // namespace rowfold
