// A kernel with its plan data, and the transpose that it reads, if any.
#pragma once

#include <rowfold/detail/kernels/blocks/blocks.hpp>
#include <rowfold/detail/kernels/compressed/coded_slices.hpp>
#include <rowfold/detail/kernels/compressed/coded_values.hpp>
#include <rowfold/detail/kernels/compressed/host_mirrored_blocks.hpp>
#include <rowfold/detail/kernels/compressed/mirrored_blocks.hpp>
#include <rowfold/detail/kernels/compressed/mirrored_diagonals.hpp>
#include <rowfold/detail/kernels/compressed/row_classes.hpp>
#include <rowfold/detail/kernels/host/row_blocks.hpp>
#include <rowfold/detail/kernels/panels/panels.hpp>
#include <rowfold/detail/kernels/rows/lane_per_vector.hpp>
#include <rowfold/detail/kernels/rows/row_per_thread.hpp>
#include <rowfold/detail/kernels/rows/team_per_row.hpp>
#include <rowfold/detail/kernels/sliced/sell.hpp>
#include <rowfold/detail/kernels/sliced/slices.hpp>
#include <rowfold/detail/kernels/tiles/checked_tiles.hpp>
#include <rowfold/detail/kernels/tiles/merge_path.hpp>
#include <rowfold/detail/kernels/tiles/nnz_atomic.hpp>
#include <rowfold/detail/kernels/tiles/tiles.hpp>
#include <rowfold/detail/matrix/transpose.hpp>
#include <rowfold/detail/plan/passes.hpp>
#include <rowfold/detail/plan/selector.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <type_traits>
#include <variant>

namespace rowfold::detail {

template <class Parameters, class Exec, class Matrix>
struct BuiltOf;

template <class... Parameters, class Exec, class Matrix>
struct BuiltOf<std::variant<Parameters...>, Exec, Matrix> {
  using type = std::variant<Built<Parameters, Exec, Matrix>...>;
};

/// The memory that a kernel would keep, at most.
template <class Exec, class Matrix>
std::size_t bytes_needed(const AnyKernel& kernel, const Statistics& statistics) {
  return std::visit(
      [&](const auto& parameters) {
        using Chosen = Built<std::decay_t<decltype(parameters)>, Exec, Matrix>;
        return Chosen::bytes_needed(statistics, parameters);
      },
      kernel);
}

inline bool reads_a_transpose(Route route) {
  return route == Route::pattern || route == Route::stored;
}

/// A kernel that packs has its own map to A's values, and needs the transpose only to be built.
inline bool keeps_a_transpose(const Candidate& candidate) {
  return reads_a_transpose(candidate.route) &&
         !traits_of(candidate.kernel).has(KernelTraits::packs);
}

template <class Exec, class Matrix>
class Product {
 public:
  using Transposed = Transpose<Exec, Matrix>;

  /// `lender` has the transpose that the route needs; without one, it is built. A lender that does
  /// not pay is about to go, and so gives it away.
  Product(const Exec& exec, const Matrix& A, const Candidate& candidate,
          const Statistics& statistics, const Product* lender)
      : parameters_(candidate.kernel), route_(candidate.route) {
    if (lender != nullptr) {
      transpose_ = lender->transpose_;
      owns_transpose_ = !lender->finding_.pays;
    } else if (reads_a_transpose(route_)) {
      transpose_ = std::make_shared<const Transposed>(exec, A, route_ == Route::stored && !packs());
      owns_transpose_ = !packs();
    }
    std::visit([&](const auto& parameters) { build(exec, matrix(A), statistics, parameters); },
               candidate.kernel);
    if (bytes() > 0) fence(exec, "rowfold::set_up");  // Any instance may use the plan next.
    if (packs()) transpose_.reset();
  }

  Route route() const { return route_; }
  bool has_transpose() const { return transpose_ != nullptr; }
  /// Whether it has plan data for that kernel.
  bool holds(const AnyKernel& kernel) const {
    return kernel_bytes_ > 0 && share_data(parameters_, kernel);
  }

  /// What a kernel that compresses has found in A's values.
  const Finding& finding() const { return finding_; }

  std::size_t bytes() const { return kernel_bytes_ + (owns_transpose_ ? transpose_->bytes() : 0); }
  /// Whether products or refreshes write to its memory.
  bool has_workspace() const { return has_workspace_ || packs() || route_ == Route::stored; }

  template <class Ops>
  void apply(const Exec& exec, const Matrix& A, const Ops& ops) const {
    const Matrix read = matrix(A);
    std::visit(
        [&](const auto& kernel) { passes_of(kernel, exec, read, route_ == Route::scatter)(ops); },
        *kernel_);
  }

  /// See Passes::tally.
  template <class Y>
  std::int64_t tally(const Exec& exec, const Matrix& A, OneDot<Y>& ops,
                     DotParts<Exec>& parts) const {
    return std::visit(
        [&](const auto& kernel) { return passes_of(kernel, exec, A, false).tally(ops, parts); },
        *kernel_);
  }

  void refresh(const Exec& exec, const Matrix& A) {
    if (owns_transpose_) transpose_->refresh(exec, A.values);
    std::visit([&](auto& kernel) { refresh(exec, kernel, A); }, *kernel_);
  }

 private:
  bool packs() const { return traits_of(parameters_).has(KernelTraits::packs); }
  Matrix matrix(const Matrix& A) const { return transpose_ ? transpose_->of(A) : A; }

  template <class Parameters>
  void build(const Exec& exec, const Matrix& A, const Statistics& statistics,
             const Parameters& parameters) {
    using Chosen = Built<Parameters, Exec, Matrix>;
    const Chosen& kernel = std::get<Chosen>(
        kernel_.emplace(std::in_place_type<Chosen>, exec, A, statistics, parameters));
    kernel_bytes_ = kernel.bytes();
    has_workspace_ = kernel.has_workspace();
    if constexpr (Parameters::traits.has(KernelTraits::compresses)) {
      finding_ = kernel.finding();
      has_workspace_ = true;
    }
  }

  template <class Parameters>
  void refresh([[maybe_unused]] const Exec& exec,
               [[maybe_unused]] Built<Parameters, Exec, Matrix>& kernel,
               [[maybe_unused]] const Matrix& A) {
    if constexpr (Parameters::traits.has(KernelTraits::packs)) kernel.refresh(exec, A.values);
    if constexpr (Parameters::traits.has(KernelTraits::compresses)) {
      try {
        kernel.compress(exec, matrix(A));
        finding_ = kernel.finding();
        kernel_bytes_ = kernel.bytes();
      } catch (const OutOfMemory&) {
        finding_.pays = false;
      }
    }
  }

  AnyKernel parameters_;
  Route route_;
  Finding finding_;
  bool owns_transpose_ = false;
  bool has_workspace_ = false;
  std::size_t kernel_bytes_ = 0;
  std::shared_ptr<const Transposed> transpose_;
  std::optional<typename BuiltOf<AnyKernel, Exec, Matrix>::type> kernel_;
};

}  // namespace rowfold::detail
