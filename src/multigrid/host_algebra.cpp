#include <rowfold/detail/multigrid/host_algebra.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>

namespace rowfold::detail {

/// By bisection. A shift lies above all eigenvalues if shift * I - T has only positive pivots.
double largest_eigenvalue(const std::vector<double>& diagonal, const std::vector<double>& beside) {
  const auto is_above = [&](double shift) {
    double pivot = 1;
    for (std::size_t i = 0; i < diagonal.size() && pivot > 0; ++i) {
      pivot = shift - diagonal[i] - (i > 0 ? beside[i - 1] * beside[i - 1] / pivot : 0);
    }
    return pivot > 0;
  };
  double low = 0, high = 0;
  for (std::size_t i = 0; i < diagonal.size(); ++i) high += std::abs(diagonal[i]) + 2 * beside[i];
  for (int step = 0; step < 50; ++step) {
    const double middle = (low + high) / 2;
    (is_above(middle) ? high : low) = middle;
  }
  return high;
}

namespace {

/// Gauss-Jordan elimination in place, with complete pivoting. Each step solves one equation for one
/// unknown, so that the two change places.
template <class T>
class Exchanges {
 public:
  Exchanges(T* matrix, std::size_t side) : matrix_(matrix), side_(side), open_rows_(side) {
    std::iota(open_rows_.begin(), open_rows_.end(), 0);
    open_columns_ = open_rows_;
  }

  /// False, with nothing done, if all that is left is below `least`.
  bool take_a_step(double least) {
    auto best = std::pair(open_rows_.end(), open_columns_.end());
    double best_square = least * least;
    for (auto i = open_rows_.begin(); i != open_rows_.end(); ++i) {
      for (auto j = open_columns_.begin(); j != open_columns_.end(); ++j) {
        // The diagonal wins a tie, which keeps the inverse of a semidefinite matrix symmetric.
        const double square = std::norm(at(*i, *j)) * (*i == *j ? 1 : 0.25);
        if (square <= best_square) continue;
        best_square = square;
        best = {i, j};
      }
    }
    if (best.first == open_rows_.end()) return false;
    exchange(*best.first, *best.second);
    pivots_.emplace_back(*best.first, *best.second);
    open_rows_.erase(best.first);
    open_columns_.erase(best.second);
    return true;
  }

  std::vector<T> inverse() const {
    std::vector<T> result(side_ * side_);
    for (const auto& [row, unknown] : pivots_) {
      for (const auto& [equation, column] : pivots_)
        result[unknown * side_ + equation] = at(row, column);
    }
    return result;
  }

 private:
  T& at(std::size_t row, std::size_t column) const { return matrix_[row * side_ + column]; }

  void exchange(std::size_t row, std::size_t column) {
    const T reciprocal = T(1) / std::exchange(at(row, column), T(-1));
    for (std::size_t j = 0; j < side_; ++j) at(row, j) *= -reciprocal;
    for (std::size_t i = 0; i < side_; ++i) {
      if (i == row || at(i, column) == T(0)) continue;
      const T factor = std::exchange(at(i, column), T(0));
      for (std::size_t j = 0; j < side_; ++j) at(i, j) += factor * at(row, j);
    }
  }

  T* matrix_;
  std::size_t side_;
  std::vector<std::size_t> open_rows_, open_columns_;
  std::vector<std::pair<std::size_t, std::size_t>> pivots_;
};

}  // namespace

template <class T>
void invert_dense(T* matrix, std::vector<double>& sizes, double noise) {
  const std::size_t side = sizes.size();
  std::vector<double> scales(side);
  for (std::size_t i = 0; i < side; ++i) {
    const T* row = matrix + i * side;
    sizes[i] = std::max(sizes[i], std::abs(row[i]));
    if (sizes[i] == 0) {
      for (std::size_t j = 0; j < side; ++j) sizes[i] = std::max(sizes[i], std::abs(row[j]));
    }
    scales[i] = sizes[i] > 0 ? std::ldexp(1.0, -std::ilogb(sizes[i]) / 2) : 1;
  }
  const auto scale_from = [&](const T* source) {
    for (std::size_t k = 0; k < side * side; ++k)
      matrix[k] = source[k] * scales[k / side] * scales[k % side];
  };
  scale_from(matrix);
  Exchanges<T> exchanges(matrix, side);
  while (exchanges.take_a_step(noise)) {
  }
  scale_from(exchanges.inverse().data());
}

template void invert_dense(double*, std::vector<double>&, double);
template void invert_dense(std::complex<double>*, std::vector<double>&, double);

}  // namespace rowfold::detail
