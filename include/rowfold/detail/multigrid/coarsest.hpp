// The coarsest level is solved by a product with its dense inverse, which the host works out.
#pragma once

#include <rowfold/detail/api/call.hpp>
#include <rowfold/detail/multigrid/host_algebra.hpp>
#include <rowfold/detail/multigrid/scaling.hpp>

#include <Kokkos_Core.hpp>

#include <cmath>
#include <complex>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace rowfold::detail {

template <class Matrix>
struct FindEnergies {
  Matrix finer, transfer;
  bool prolongs;
  Array<double> largest;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const auto note = [&](std::int64_t, std::int64_t column, const typename Matrix::Scalar& value) {
      const double diagonal = magnitude(diagonal_entry(finer, prolongs ? row : column));
      Kokkos::atomic_fetch_max(&largest(prolongs ? column : row),
                               magnitude(value) * diagonal * magnitude(value));
    };
    for_each_entry(transfer, row, note);
  }
};

/// The largest term of each diagonal entry of R * A * P. If the terms cancel, as they do where one
/// coarse unknown spans a null space, the entry alone would not show that it is only noise.
template <class Exec, class Matrix>
std::vector<double> coarse_sizes(const Exec& exec, const Matrix& A, const Matrix& P,
                                 const Matrix* R) {
  const auto energies = [&](const Matrix& transfer, bool prolongs) {
    const auto largest = zeros<double>(exec, P.cols * P.block);
    for_each_index("rowfold::multigrid::energies", exec, scalar_rows(transfer),
                   FindEnergies<Matrix>{A, transfer, prolongs, array_of(largest)});
    return to_host<double>(exec, largest);
  };
  std::vector<double> sizes = energies(P, true);
  if (R == nullptr) return sizes;
  const std::vector<double> others = energies(*R, false);
  for (std::size_t i = 0; i < sizes.size(); ++i)
    sizes[i] = std::sqrt(sizes[i]) * std::sqrt(others[i]);
  return sizes;
}

template <class Matrix>
struct SpreadOut {
  Matrix A;
  Array<typename Matrix::Scalar> dense;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    for_each_entry(A, row,
                   [&](std::int64_t, std::int64_t column, const typename Matrix::Scalar& value) {
                     dense(row * scalar_rows(A) + column) += value;
                   });
  }
};

template <class Exec, class Scalar>
class DenseInverse {
 public:
  /// See invert_dense.
  template <class Matrix>
  DenseInverse(const Exec& exec, const Matrix& A, std::vector<double> sizes, double noise)
      : side_(scalar_rows(A)), pattern_(from_host<int>(exec, {0, 1})) {
    const auto dense = zeros<Scalar>(exec, side_ * side_);
    for_each_index("rowfold::multigrid::dense", exec, side_, SpreadOut<Matrix>{A, array_of(dense)});
    std::vector<Scalar> values = to_host<Scalar>(exec, dense);
    std::vector<std::conditional_t<is_complex<Scalar>, std::complex<double>, double>> wide;
    for (const Scalar& value : values) wide.push_back(to_standard(value));
    sizes.resize(side_);
    invert_dense(wide.data(), sizes, noise);
    for (std::size_t k = 0; k < wide.size(); ++k) values[k] = coefficient<Scalar>(wide[k]);
    values_ = from_host(exec, values);
    for (const double size : sizes) exponents_.push_back(exponent_for(size));
  }

  /// As one block.
  CsrRef<Scalar, int, int> matrix() const {
    const std::int64_t blocks = side_ > 0 ? 1 : 0;
    return {{blocks, blocks, 0, blocks, array_of(pattern_), array_of(pattern_)},
            array_of(values_),
            {},
            static_cast<int>(side_)};
  }

  /// Of the level's S.
  const std::vector<Exponent>& exponents() const { return exponents_; }

 private:
  static auto to_standard(const Scalar& value) {
    if constexpr (is_complex<Scalar>) {
      return std::complex<double>(value.real(), value.imag());
    } else {
      return static_cast<double>(value);
    }
  }

  std::int64_t side_;
  Numbers<Exec, int> pattern_;
  Numbers<Exec, Scalar> values_;
  std::vector<Exponent> exponents_;
};

}  // namespace rowfold::detail
