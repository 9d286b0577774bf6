// The counterpart of KokkosSparse::SPMVHandle: a Plan that is made at first use.
#pragma once

#include <rowfold/detail/api/call.hpp>
#include <rowfold/detail/core/errors.hpp>
#include <rowfold/options.hpp>
#include <rowfold/plan.hpp>

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

namespace rowfold {

/// Kokkos Kernels' algorithm names. They are hints: SPMV_FAST_SETUP plans for a single product,
/// and the others leave the choice to the selector.
enum SPMVAlgorithm {
  SPMV_DEFAULT,
  SPMV_FAST_SETUP,
  SPMV_NATIVE,
  SPMV_MERGE_PATH,
  SPMV_NATIVE_MERGE_PATH,
  SPMV_BSR_V41,
  SPMV_BSR_V42,
  SPMV_BSR_TC
};

namespace detail {

/// Kokkos Kernels' own enumeration is taken too, and has the same values.
template <class Enum>
SPMVAlgorithm own_algorithm(Enum given) {
  const auto number = static_cast<int>(given);
  if (number < SPMV_DEFAULT || number > SPMV_BSR_TC) {
    fail_option("there is no SPMVAlgorithm number " + std::to_string(number));
  }
  return static_cast<SPMVAlgorithm>(number);
}

}  // namespace detail

template <class Enum, class = std::enable_if_t<std::is_enum_v<Enum>>>
const char* get_spmv_algorithm_name(Enum algorithm) {
  constexpr const char* names[] = {
      "SPMV_DEFAULT",           "SPMV_FAST_SETUP", "SPMV_NATIVE",  "SPMV_MERGE_PATH",
      "SPMV_NATIVE_MERGE_PATH", "SPMV_BSR_V41",    "SPMV_BSR_V42", "SPMV_BSR_TC"};
  return names[detail::own_algorithm(algorithm)];
}

namespace detail {

template <class Enum>
SPMVAlgorithm algorithm_for(Enum given, bool blocks) {
  const SPMVAlgorithm algorithm = own_algorithm(given);
  const bool needs_rows = algorithm == SPMV_MERGE_PATH || algorithm == SPMV_NATIVE_MERGE_PATH;
  const bool needs_blocks = algorithm >= SPMV_BSR_V41;
  if (blocks ? needs_rows : needs_blocks) {
    fail_option(std::string(get_spmv_algorithm_name(algorithm)) + " cannot be used with a " +
                (blocks ? "BsrMatrix" : "CrsMatrix"));
  }
  return algorithm;
}

struct HandleAccess;

}  // namespace detail

/// `Device` is a Kokkos::Device or an execution space. A handle is meant for one matrix. Given
/// other values it rebinds, and given another pattern's Views it plans again. Unless its options
/// pack, each product is right whatever has changed in A's Views.
template <class Device, class Matrix, class XVector, class YVector>
class SPMVHandle {
 public:
  using ExecutionSpaceType = typename Device::execution_space;
  using AMatrixType = Matrix;
  using XVectorType = XVector;
  using YVectorType = YVector;

  SPMVHandle() = default;

  // Implicit, as in Kokkos Kernels.
  template <class Enum, class = std::enable_if_t<std::is_enum_v<Enum>>>
  SPMVHandle(Enum algorithm)  // NOLINT(google-explicit-constructor)
      : algorithm_(detail::algorithm_for(algorithm, detail::has_blocks<Matrix>)) {
    if (algorithm_ == SPMV_FAST_SETUP) options_.expected_calls = 1;
  }

  explicit SPMVHandle(Options options) : options_(std::move(options)) {}

  SPMVAlgorithm get_algorithm() const { return algorithm_; }

  /// After A's values or its pattern change. Needed only with `options.pack`.
  void refresh_values(const ExecutionSpaceType& exec) {
    if (plan_.state_) plan_.refresh_values(exec);
  }

  /// Forgets the plan and lets go of A. The options stay.
  void reset() {
    plan_ = {};
    new_matrices_ = 0;
  }

  /// Empty before the first product.
  const Plan<ExecutionSpaceType, std::remove_const_t<Matrix>>& plan() const { return plan_; }

 private:
  friend struct detail::HandleAccess;
  using OwnPlan = Plan<ExecutionSpaceType, std::remove_const_t<Matrix>>;

  /// So many say that the handle is being passed matrices in turn.
  static constexpr int many_matrices = 4;

  template <class View>
  static bool same(const View& a, const View& b) {
    return a.data() == b.data() && a.extent(0) == b.extent(0);
  }

  /// The plan keeps its Views alive, so an equal address is the same array, unless it is unmanaged.
  bool has_views_of(const Matrix& A) const {
    if (!plan_.state_) return false;
    const auto& planned = plan_.matrix();
    return same(planned.graph.row_map, A.graph.row_map) &&
           same(planned.graph.entries, A.graph.entries) && planned.numRows() == A.numRows() &&
           planned.numCols() == A.numCols() &&
           detail::extents_of(planned).block == detail::extents_of(A).block;
  }

  void plan_again(const ExecutionSpaceType& exec, const Matrix& A) {
    options_.live_pattern = true;
    plan_ = {};  // Its memory may be needed.
    plan_ = OwnPlan(exec, A, options_, nullptr);
  }

  template <class Alpha, class X, class Beta, class Y>
  void multiply(const ExecutionSpaceType& exec, detail::Mode mode, const Alpha& alpha,
                const Matrix& A, const X& x, const Beta& beta, const Y& y) {
    if (!has_views_of(A)) {
      plan_again(exec, A);
      if (new_matrices_ < many_matrices && ++new_matrices_ == many_matrices) {
        detail::warn_of_replanning();
      }
    } else if (!same(plan_.matrix().values, A.values)) {
      plan_.rebind(exec, A);
    }
    plan_.multiply(exec, mode, alpha, x, beta, y);
  }

  SPMVAlgorithm algorithm_ = SPMV_DEFAULT;
  Options options_;
  OwnPlan plan_;
  int new_matrices_ = 0;
};

namespace detail {

template <class Device, class Matrix, class XVector, class YVector>
std::true_type is_handle(SPMVHandle<Device, Matrix, XVector, YVector>*);
std::false_type is_handle(AnyArgument);

template <class Handle>
constexpr bool takes_handle() {
  constexpr bool taken = decltype(detail::is_handle(std::declval<Handle*>()))::value;
  static_assert(taken, "rowfold: the handle must be a rowfold::SPMVHandle that is not const");
  return taken;
}

template <class Exec, class Handle, class Matrix, class... Operands>
constexpr bool takes_product_with() {
  bool taken = false;
  if constexpr (takes_handle<Handle>()) {
    if constexpr (takes_product<Exec, Matrix, Operands...>()) {
      if constexpr (!std::is_same_v<Exec, typename Handle::ExecutionSpaceType>) {
        static_assert(allowed<Exec>, "rowfold: the execution space must be the handle's");
      } else if constexpr (!std::is_convertible_v<Matrix, typename Handle::AMatrixType>) {
        static_assert(allowed<Matrix>, "rowfold: A's type must be the handle's");
      } else {
        taken = true;
      }
    }
  }
  return taken;
}

struct HandleAccess {
  template <class Handle, class Exec, class Alpha, class Matrix, class X, class Beta, class Y>
  static void multiply(Handle* handle, const Exec& exec, Mode mode, const Alpha& alpha,
                       const Matrix& A, const X& x, const Beta& beta, const Y& y) {
    if (handle == nullptr) fail_misuse("the handle is a null pointer");
    handle->multiply(exec, mode, alpha, A, x, beta, y);
  }
};

}  // namespace detail
}  // namespace rowfold
