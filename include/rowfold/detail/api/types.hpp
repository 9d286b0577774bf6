// Which types a call takes. Each check tells only the first fault, and a call whose check fails
// leaves its body out, so the compiler gives one error.
#pragma once

#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/matrix/operands.hpp>

#include <Kokkos_Core.hpp>

#include <type_traits>

namespace rowfold::detail {

/// False, but only once the template that asks is instantiated.
template <class>
inline constexpr bool allowed = false;

/// Fits any argument, and worse than a parameter of its own type.
struct AnyArgument {
  AnyArgument() = default;
  template <class T>
  AnyArgument(const T& /*argument*/) {}  // NOLINT(google-explicit-constructor)
};

template <class View>
inline constexpr int rank_of = static_cast<int>(View::rank);

template <class View>
using ScalarOf = typename View::non_const_value_type;

template <class Exec, class View>
inline constexpr bool can_read =
    Kokkos::SpaceAccessibility<Exec, typename View::memory_space>::accessible;

template <class Matrix>
constexpr bool takes_matrix() {
  bool taken = false;
  if constexpr (has_slices<Matrix>) {
    static_assert(allowed<Matrix>,
                  "rowfold: a SellMatrix is not taken; pass the CrsMatrix, and set options.pack");
  } else if constexpr (!is_matrix<Matrix>) {
    static_assert(allowed<Matrix>,
                  "rowfold: A must be a CrsMatrix, a BsrMatrix or the result of rowfold::csr");
  } else if constexpr (!std::is_integral_v<ScalarOf<decltype(Matrix::graph.entries)>> ||
                       !std::is_integral_v<ScalarOf<decltype(Matrix::graph.row_map)>>) {
    static_assert(allowed<Matrix>, "rowfold: A's row_map and entries must hold integers");
  } else if constexpr (is_std_complex<ScalarOf<decltype(Matrix::values)>>) {
    static_assert(allowed<Matrix>, "rowfold: use Kokkos::complex in place of std::complex");
  } else {
    taken = true;
  }
  return taken;
}

template <class Exec, class Matrix>
constexpr bool takes_matrix_on() {
  bool taken = false;
  if constexpr (!Kokkos::is_execution_space<Exec>::value) {
    static_assert(allowed<Exec>,
                  "rowfold: the first argument must be a Kokkos execution space, and a handle is "
                  "passed by its address");
  } else if constexpr (takes_matrix<Matrix>()) {
    constexpr bool accessible = can_read<Exec, decltype(Matrix::values)> &&
                                can_read<Exec, decltype(Matrix::graph.entries)> &&
                                can_read<Exec, decltype(Matrix::graph.row_map)>;
    static_assert(accessible, "rowfold: the execution space cannot access A's memory");
    taken = accessible;
  }
  return taken;
}

/// As the alpha and beta of a product into a vector of Y.
template <class Y, class... Numbers>
constexpr bool takes_coefficients() {
  bool taken = false;
  if constexpr (((Kokkos::is_view<Numbers>::value || is_matrix<Numbers> ||
                  std::is_pointer_v<std::decay_t<Numbers>>) ||
                 ...)) {
    static_assert(allowed<Y>, "rowfold: alpha and beta must be numbers");
  } else if constexpr (!is_complex<Y> &&
                       ((is_complex<Numbers> || is_std_complex<Numbers>) || ...)) {
    static_assert(allowed<Y>, "rowfold: y must be complex if alpha or beta is");
  } else {
    taken = true;
  }
  return taken;
}

template <class Exec, class Matrix, class X, class Y, class... Coefficients>
constexpr bool takes_product() {
  bool taken = false;
  if constexpr (takes_matrix_on<Exec, Matrix>()) {
    if constexpr (!Kokkos::is_view<X>::value || !Kokkos::is_view<Y>::value) {
      static_assert(allowed<Y>, "rowfold: x and y must be Kokkos::Views");
    } else if constexpr (rank_of<X> != rank_of<Y> || (rank_of<Y> != 1 && rank_of<Y> != 2)) {
      static_assert(allowed<Y>, "rowfold: x and y must both have rank 1 or both have rank 2");
    } else if constexpr (std::is_const_v<typename Y::value_type>) {
      static_assert(allowed<Y>, "rowfold: y must not be const");
    } else if constexpr (!can_read<Exec, X> || !can_read<Exec, Y>) {
      static_assert(allowed<Y>, "rowfold: the execution space cannot access the memory of x or y");
    } else if constexpr (is_std_complex<ScalarOf<X>> || is_std_complex<ScalarOf<Y>>) {
      static_assert(allowed<Y>, "rowfold: use Kokkos::complex in place of std::complex");
    } else if constexpr (!is_complex<ScalarOf<Y>> &&
                         (is_complex<ScalarOf<X>> ||
                          is_complex<ScalarOf<decltype(Matrix::values)>>)) {
      static_assert(allowed<Y>, "rowfold: y must be complex if A or x is");
    } else {
      taken = takes_coefficients<ScalarOf<Y>, Coefficients...>();
    }
  }
  return taken;
}

/// A solver step writes Out, and has the other vectors too.
template <class Exec, class Matrix, class Out, class Other, class... Others>
constexpr bool takes_step() {
  bool taken = false;
  if constexpr (takes_product<Exec, Matrix, Other, Out>()) {
    if constexpr (!std::is_same_v<ScalarOf<Other>, ScalarOf<Out>>) {
      static_assert(allowed<Out>, "rowfold: the vectors of a step must have one scalar type");
    } else if constexpr (sizeof...(Others) > 0) {
      taken = takes_step<Exec, Matrix, Out, Others...>();
    } else {
      taken = true;
    }
  }
  return taken;
}

/// A Jacobi step has no W, and names Next twice.
template <class Exec, class Matrix, class Diagonal, class B, class X, class W, class Next,
          class... Weights>
constexpr bool takes_smoother() {
  bool taken = false;
  if constexpr (takes_step<Exec, Matrix, Next, B, X, W>()) {
    if constexpr (!Kokkos::is_view<Diagonal>::value) {
      static_assert(allowed<Diagonal>, "rowfold: inverse_diagonal must be a Kokkos::View");
    } else if constexpr (rank_of<Diagonal> != 1 || !can_read<Exec, Diagonal>) {
      static_assert(
          allowed<Diagonal>,
          "rowfold: inverse_diagonal must be a rank-1 View that the execution space can read");
    } else if constexpr (!is_complex<ScalarOf<Next>> && is_complex<ScalarOf<Diagonal>>) {
      static_assert(allowed<Diagonal>, "rowfold: x must be complex if inverse_diagonal is");
    } else if constexpr (std::is_const_v<typename W::value_type>) {
      static_assert(allowed<W>, "rowfold: w must not be const");
    } else {
      taken = takes_coefficients<ScalarOf<Next>, Weights...>();
    }
  }
  return taken;
}

/// Result is as a forwarding reference deduces it.
template <class Exec, class Matrix, class X, class Y, class Z, class Result>
constexpr bool takes_dot() {
  using Given = std::decay_t<Result>;
  bool taken = false;
  if constexpr (takes_step<Exec, Matrix, Y, X, Z>()) {
    if constexpr (rank_of<Y> != 1) {
      static_assert(allowed<Y>, "rowfold: apply_dot takes Views of rank 1");
    } else if constexpr (Kokkos::is_view<Given>::value) {
      constexpr bool fits = rank_of<Given> == 0 && can_read<Exec, Given> &&
                            std::is_same_v<typename Given::value_type, ScalarOf<Y>>;
      static_assert(fits,
                    "rowfold: the result must be a rank-0 View of y's type that the execution "
                    "space can write");
      taken = fits;
    } else {
      constexpr bool fits = std::is_same_v<Result, ScalarOf<Y>&>;
      static_assert(fits, "rowfold: the result must be a variable of y's type, or a rank-0 View");
      taken = fits;
    }
  }
  return taken;
}

}  // namespace rowfold::detail
