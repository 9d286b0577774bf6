// A few neighbouring numbers in one register, which may be narrower than the processor's widest.
#pragma once

#include <rowfold/detail/backend/simd.hpp>

#include <immintrin.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace rowfold::detail::simd {

template <class Real, int Lanes>
struct Register {
  static_assert(Lanes == 1);
  using Values = Real;
};

// nvcc takes no vector size that depends on a template's parameters.
#define ROWFOLD_REGISTER(Real, Lanes)                                         \
  template <>                                                                 \
  struct Register<Real, Lanes> {                                              \
    using Values __attribute__((vector_size(sizeof(Real) * (Lanes)))) = Real; \
  }
ROWFOLD_REGISTER(float, 2);
ROWFOLD_REGISTER(float, 4);
ROWFOLD_REGISTER(float, 8);
ROWFOLD_REGISTER(float, 16);
ROWFOLD_REGISTER(double, 2);
ROWFOLD_REGISTER(double, 4);
ROWFOLD_REGISTER(double, 8);
#undef ROWFOLD_REGISTER

/// How many T fill one of V's registers.
template <class V, class T>
inline constexpr int widest_pack = sizeof(typename V::Values) / sizeof(T);

/// `Width` numbers of type T.
template <class V, class T, int Width>
struct Pack {
  using Values = typename Register<T, Width>::Values;

  /// The registers that a running sum takes.
  static constexpr int sum_registers = 1;

  struct Sum {
    Values values{};

    void add(T factor, Values x) { values += factor * x; }
    void add(const Sum& other) { values += other.values; }
    Values total(bool /*conjugated*/) const { return values; }
  };

  static Values load(const T* from) {
    Values values;
    __builtin_memcpy(&values, from, sizeof values);
    return values;
  }
  /// Widens floats.
  template <class Narrow>
  static Values load(const Narrow* from) {
    if constexpr (Width == 4)
      return _mm256_cvtps_pd(_mm_loadu_ps(from));
    else
      return each([&](std::size_t lane) { return from[lane]; });
  }
  static void store(T* to, Values values) { __builtin_memcpy(to, &values, sizeof values); }
  static Values times(T factor, Values values, bool /*conjugated*/ = false) {
    return factor * values;
  }
  /// By its bits, which takes a loop fewer instructions than a comparison that may meet a NaN.
  static bool is_zero(T value) {
    std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t> bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return (bits << 1) == 0;
  }

  /// Lane k is `at(k)`.
  template <class At>
  static Values each(At at) {
    return each(at, std::make_index_sequence<Width>());
  }
  template <class At, std::size_t... Lane>
  static Values each(At at, std::index_sequence<Lane...>) {
    return Values{static_cast<T>(at(Lane))...};
  }
};

/// Three real numbers in a register of four, whose last lane is zero. They can only be read.
template <class V, class T>
struct Pack<V, T, 3> {
  using Values = typename Pack<V, T, 4>::Values;

  static Values load(const double* from) { return V::load_three(from); }
  static Values load(const float* from) {
    if constexpr (std::is_same_v<T, float>)
      return V::load_three(from);
    else
      return _mm256_cvtps_pd(V::load_three(from));
  }
  template <class At>
  static Values each(At at) {
    return Values{at(0), at(1), at(2), 0};
  }
};

/// Real and imaginary parts alternate. `conjugated` speaks of the factors.
template <class V, int Width>
struct Pack<V, Complex, Width> {
  using Parts = Pack<V, double, 2 * Width>;
  using Values = typename Parts::Values;

  static constexpr int sum_registers = 2;

  /// Sums by the factors' two parts, so that no lane moves until the end.
  struct Sum {
    Values by_real{}, by_imag{};

    void add(const Complex& factor, Values x) {
      by_real += factor.real * x;
      by_imag += factor.imag * x;
    }
    void add(const Sum& other) {
      by_real += other.by_real;
      by_imag += other.by_imag;
    }
    Values total(bool conjugated) const { return by_real + times_i(by_imag, conjugated); }
  };

  static Values load(const Complex* from) {
    return Parts::load(reinterpret_cast<const double*>(from));
  }
  static void store(Complex* to, Values values) {
    Parts::store(reinterpret_cast<double*>(to), values);
  }
  static Values times(const Complex& factor, Values values, bool conjugated = false) {
    return factor.real * values + factor.imag * times_i(values, conjugated);
  }
  static bool is_zero(const Complex& value) {
    return Parts::is_zero(value.real) && Parts::is_zero(value.imag);
  }

  static Values swap_parts(Values values) {
    return Parts::each([&](std::size_t lane) { return values[lane ^ 1]; });
  }
  static Values times_i(Values values, bool conjugated) {
    const Values signs = Parts::each([](std::size_t lane) { return lane % 2 == 0 ? -1 : 1; });
    return swap_parts(values) * (conjugated ? -signs : signs);
  }
};

/// y = alpha * sum + beta * y
template <class V, class T>
void finish_element(const Multivectors<T>& v, T* y, typename Pack<V, T, 1>::Values sum) {
  using One = Pack<V, T, 1>;
  sum = One::times(v.alpha, sum);
  if (!One::is_zero(v.beta)) sum += One::times(v.beta, One::load(y));
  One::store(y, sum);
}

}  // namespace rowfold::detail::simd
