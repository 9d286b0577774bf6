// Arithmetic on the scalar types of a product, which may all differ.
#pragma once

#include <Kokkos_Core.hpp>

#include <complex>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace rowfold::detail {

template <class T>
inline constexpr bool is_complex = false;
template <class T>
inline constexpr bool is_complex<Kokkos::complex<T>> = true;

template <class T>
inline constexpr bool is_std_complex = false;
template <class T>
inline constexpr bool is_std_complex<std::complex<T>> = true;

/// The type in which a long sum of T does not drift.
template <class T>
using Widened = std::conditional_t<
    std::is_same_v<T, float>, double,
    std::conditional_t<std::is_same_v<T, Kokkos::complex<float>>, Kokkos::complex<double>, T>>;

/// Converts to `To`, or to its real type if `from` is real: real times complex is cheaper.
template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION auto to_precision_of(const From& from) {
  if constexpr (is_complex<From>) {
    using Real = typename To::value_type;
    return To(static_cast<Real>(from.real()), static_cast<Real>(from.imag()));
  } else if constexpr (is_complex<To>) {
    return static_cast<typename To::value_type>(from);
  } else {
    return static_cast<To>(from);
  }
}

/// a * x as a term of a sum in type Y. A factor is not rounded to a narrower real Y first.
template <class Y, class A, class X>
KOKKOS_FORCEINLINE_FUNCTION Y multiply(const A& a, const X& x) {
  if constexpr (std::is_arithmetic_v<A> && std::is_arithmetic_v<X> && std::is_arithmetic_v<Y>) {
    using Wide = std::common_type_t<A, X, Y>;
    return static_cast<Y>(static_cast<Wide>(a) * static_cast<Wide>(x));
  } else {
    return Y(to_precision_of<Y>(a) * to_precision_of<Y>(x));
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T conjugate_if([[maybe_unused]] bool conjugate, T value) {
  if constexpr (is_complex<T>) {
    if (conjugate) value.imag() = -value.imag();
  }
  return value;
}

/// False for a NaN, even where -ffast-math lets a comparison say otherwise.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_zero(const T& value) {
  if constexpr (is_complex<T>) {
    return is_zero(value.real()) && is_zero(value.imag());
  } else if constexpr (std::is_floating_point_v<T> && sizeof(T) > sizeof(double)) {
    return value == 0 && is_zero(static_cast<double>(value));
  } else if constexpr (std::is_floating_point_v<T>) {
    std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t> bits = 0;
    memcpy(&bits, &value, sizeof(T));
    return (bits << 1) == 0;  // Of either sign.
  } else {
    return value == T(0);
  }
}

// std::min and std::max are host functions, and Kokkos 3 has none of its own.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

KOKKOS_FORCEINLINE_FUNCTION constexpr std::int64_t divide_up(std::int64_t count,
                                                             std::int64_t share) {
  return (count + share - 1) / share;
}

}  // namespace rowfold::detail
