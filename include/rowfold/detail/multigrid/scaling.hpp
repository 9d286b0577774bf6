// Brings any hierarchy within float's range, by powers of two, which round nothing.
//
// Each level has a diagonal S for which S * A * S has a diagonal near one. The cycle then works on
// S * b and S^-1 * x, both times one more factor that gives the largest of S * b a fixed size.
#pragma once

#include <rowfold/detail/api/step_call.hpp>
#include <rowfold/detail/multigrid/cycle.hpp>
#include <rowfold/detail/multigrid/entries.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

namespace rowfold::detail {

/// Of one of S's elements.
using Exponent = std::int16_t;
using Exponents = Array<const Exponent>;

/// The exponent of a positive number, rounded down, but never so large that its negative would not
/// be one too. Zero for any other number.
KOKKOS_FORCEINLINE_FUNCTION int exponent_of(double number) {
  std::int64_t bits = 0;
  memcpy(&bits, &number, sizeof bits);
  return bits > 0 ? lesser(greater(static_cast<int>(bits >> 52) - 1023, -1000), 1000) : 0;
}

KOKKOS_FORCEINLINE_FUNCTION double two_to(int exponent) {
  const std::int64_t bits = std::int64_t{exponent + 1023} << 52;
  double number = 0;
  memcpy(&number, &bits, sizeof number);
  return number;
}

KOKKOS_FORCEINLINE_FUNCTION Exponent exponent_for(double diagonal) {
  return static_cast<Exponent>(-(exponent_of(diagonal) >> 1));
}

template <class Matrix>
struct FindExponents {
  Matrix A;
  Array<Exponent> exponents;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    exponents(row) = exponent_for(magnitude(diagonal_entry(A, row)));
  }
};

template <class Exec, class Matrix>
void find_exponents(const Exec& exec, const Matrix& A, Array<Exponent> exponents) {
  for_each_index("rowfold::multigrid::scales", exec, exponents.size(),
                 FindExponents<Matrix>{A, exponents});
}

/// S or its inverse. Without exponents it is the identity.
struct Scale {
  Exponents exponents;
  int power = 1;

  Scale inverse() const { return {exponents, -power}; }
  KOKKOS_FORCEINLINE_FUNCTION int operator()(std::int64_t i) const {
    return exponents.size() > 0 ? power * exponents(i) : 0;
  }
};

/// `value` times two to the `exponent`, as a `To`. A cycle in A's own type is not scaled.
template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION To scaled(const From& value, [[maybe_unused]] int exponent) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else {
    return static_cast<To>(value * two_to(exponent));
  }
}

struct FindLargest {
  Strided<const double> b;
  Scale S;

  KOKKOS_FUNCTION void operator()(std::int64_t i, double& largest) const {
    largest = greater(largest, fabs(b(i, 0)) * two_to(S(i)));
  }
};

template <class From, class To>
struct Rescale {
  /// It leaves room above for the growth from b to x, and more below for b's small elements.
  static constexpr int largest_exponent = 20;

  Strided<const From> from;
  Strided<To> to;
  Scale S;
  const double* largest;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if constexpr (std::is_same_v<From, To>) {
      to(i, 0) = from(i, 0);
    } else {
      const int up = largest_exponent - exponent_of(*largest);
      to(i, 0) =
          static_cast<To>(from(i, 0) * two_to(S(i)) * two_to(sizeof(To) < sizeof(From) ? up : -up));
    }
  }
};

/// A cycle in type T for vectors of Scalar. It is scaled if the two differ.
template <class Exec, class Scalar, class T, class Operator>
class ScaledCycle : public Cycle<Exec, T, Operator> {
  using Base = Cycle<Exec, T, Operator>;

 public:
  static constexpr bool narrows = !std::is_same_v<T, Scalar>;

  /// For each level.
  std::vector<Numbers<Exec, Exponent>> exponents;

  ScaledCycle(const Exec& exec, const std::vector<std::int64_t>& rows)
      : Base(exec, rows), largest_(zeros<double>(exec, 1)) {
    for (const std::int64_t count : rows)
      exponents.push_back(zeros<Exponent>(exec, narrows ? count : 0));
  }

  Scale S(std::size_t level) const { return {array_of(exponents[level])}; }

  /// x may be b. `share(largest)` lets several processes agree on the largest element of S * b.
  template <class Solver, class Share>
  void apply(const Exec& exec, Strided<const Scalar> b, Strided<Scalar> x,
             const Solver& solve_coarsest, [[maybe_unused]] const Share& share) const {
    const typename Base::Level& finest = this->levels.front();
    const std::int64_t rows = finest.b.size();
    if constexpr (narrows) {
      using Space = typename Exec::memory_space;
      static const std::string label = "rowfold::multigrid::largest";
      Kokkos::parallel_reduce(
          label, Range<Exec>(exec, 0, rows), FindLargest{b, S(0)},
          Kokkos::Max<double, Space>(Kokkos::View<double, Space>(largest_.data())));
      share(largest_.data());
    } else if (b.contiguous() && x.contiguous() && b.data != x.data) {
      return Base::apply(exec, typename Base::Input(b.data, rows),
                         typename Base::Vector(x.data, rows), solve_coarsest);
    }
    convert(exec, rows, b, S(0), strided<T>(finest.b));
    Base::apply(exec, finest.b, finest.x, solve_coarsest);
    convert(exec, rows, read_only(finest.x), S(0), x);
  }

  /// to = scale * from, times the present cycle's factor on the way in, and over it on the way out.
  template <class From, class To>
  void convert(const Exec& exec, std::int64_t rows, Strided<const From> from, Scale scale,
               Strided<To> to) const {
    static const std::string label = "rowfold::multigrid::convert";
    for_each_index(label, exec, rows, Rescale<From, To>{from, to, scale, largest_.data()});
  }

  std::size_t extra_bytes() const {
    std::size_t bytes = Base::extra_bytes();
    for (const auto& own : exponents) bytes += own.size() * sizeof(Exponent);
    return bytes;
  }

 private:
  Numbers<Exec, double> largest_;
};

}  // namespace rowfold::detail
