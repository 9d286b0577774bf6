// Which calls of KokkosSparse::spmv rowfold takes. The others stay with Kokkos Kernels.
#pragma once

#include <KokkosSparse_BsrMatrix.hpp>
#include <KokkosSparse_CrsMatrix.hpp>
#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace rowfold::detail::kokkos_kernels {

template <class T, class... Choices>
inline constexpr bool is_one_of = (std::is_same_v<T, Choices> || ...);

template <class T>
inline constexpr bool takes_scalar =
    is_one_of<T, float, double, Kokkos::complex<float>, Kokkos::complex<double>>;

template <class Exec, class Matrix, class X, class Y>
inline constexpr bool are_operands =
    std::conjunction_v<Kokkos::is_execution_space<Exec>, Kokkos::is_view<X>, Kokkos::is_view<Y>,
                       std::disjunction<KokkosSparse::is_crs_matrix<Matrix>,
                                        KokkosSparse::Experimental::is_bsr_matrix<Matrix>>>;

/// False, and no error, for arguments that are meant for another overload.
template <class Exec, class Matrix, class X, class Y, bool = are_operands<Exec, Matrix, X, Y>>
inline constexpr bool takes_types = false;
template <class Exec, class Matrix, class X, class Y>
inline constexpr bool takes_types<Exec, Matrix, X, Y, true> =
    (takes_scalar<typename Matrix::non_const_value_type> &&
     takes_scalar<typename X::non_const_value_type> && takes_scalar<typename Y::value_type> &&
     is_one_of<typename Matrix::non_const_ordinal_type, int, std::int64_t> &&
     is_one_of<typename Matrix::non_const_size_type, int, std::int64_t, std::size_t>);

/// Kokkos Kernels lets a product write to its own x, which is sound for some patterns. Views that
/// only interleave, as two columns of one LayoutRight array do, are not meant here.
template <class X, class Y>
bool is_in_place(const X& x, const Y& y) {
  const auto address = [](const void* data) { return reinterpret_cast<std::uintptr_t>(data); };
  if (address(x.data()) == address(y.data())) return true;
  return x.span_is_contiguous() && y.span_is_contiguous() &&
         address(x.data()) < address(y.data() + y.span()) &&
         address(y.data()) < address(x.data() + x.span());
}

template <class View>
bool has_distant_rows(const View& view) {
  return view.stride(0) * sizeof(typename View::value_type) > INT32_MAX;
}

/// Leaves out what rowfold would refuse but Kokkos Kernels accepts, or the other way round, and
/// the calls that only scale y, for which A's pattern need not be filled yet.
template <class Alpha, class Matrix, class X, class Y>
bool takes_call(const char* mode, const Alpha& alpha, const Matrix& A, const X& x, const Y& y) {
  const bool is_known_mode = std::string_view("NCTH").find(mode[0]) != std::string_view::npos;
  const bool only_scales = alpha == Alpha(0) || A.nnz() == 0;
  return is_known_mode && !only_scales && !is_in_place(x, y) && !has_distant_rows(x) &&
         !has_distant_rows(y);
}

}  // namespace rowfold::detail::kokkos_kernels
