// options.tune: times a product on the caller's own matrix.
#pragma once

#include <rowfold/detail/core/storage.hpp>
#include <rowfold/detail/matrix/operands.hpp>
#include <rowfold/detail/plan/operator.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <type_traits>

namespace rowfold::detail {

/// `panels` skips the sums that are zero, as those of a Laplacian and a constant x would be.
/// Integers get zeros all the same, so that no sum can overflow.
template <class Scalar>
struct FillForTrial {
  Array<Scalar> x;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    constexpr int scale = std::is_integral_v<Scalar> ? 0 : 1;
    const auto residue = static_cast<int>(i % 101);
    x(i) = Scalar(scale * (1 + residue * residue % 101));
  }
};

using Clock = std::function<double()>;

/// Times products with vectors of its own.
template <class Exec, class Matrix>
class Trial {
  using Scalar = typename Matrix::Scalar;

 public:
  Trial(const Exec& exec, const Matrix& A, bool transposed) : exec_(exec) {
    storage_ = {exec, "rowfold::tune", [&](Carver& carve) {
                  carve(x_, transposed ? A.rows : A.cols);
                  carve(y_, transposed ? A.cols : A.rows);
                }};
    for_each_index("rowfold::tune::fill", exec, x_.size(), FillForTrial<Scalar>{x_});
  }

  /// The seconds of one product, by that clock. It soon gives up on one that is far slower than
  /// `to_beat`.
  double time(const Operator<Exec, Matrix>& product, const Matrix& A, const Clock& clock,
              double to_beat) const {
    constexpr int batches = 5;
    constexpr double batch_seconds = 200e-6, hopeless = 3;
    time_batch(product, A, clock, 1);  // Loads the code, and warms the caches.
    double best = time_batch(product, A, clock, 1);
    const auto calls = static_cast<int>(std::clamp(batch_seconds / best, 1.0, 64.0));
    for (int batch = 0; batch < batches; ++batch) {
      best = lesser(best, time_batch(product, A, clock, calls));
      if (best / hopeless > to_beat) break;
    }
    return best;
  }

 private:
  double time_batch(const Operator<Exec, Matrix>& product, const Matrix& A, const Clock& clock,
                    int calls) const {
    constexpr int bytes = sizeof(Scalar);
    const std::int64_t rows = y_.size();
    const Operands<Scalar, Scalar, 1> ops{
        {x_.data(), 0, bytes}, {y_.data(), 0, bytes}, rows, Scalar(1), Scalar(0), 1, false};
    const double start = clock();
    for (int call = 0; call < calls; ++call) product.apply(exec_, A, ops);
    fence(exec_, "rowfold::tune");
    return (clock() - start) / calls;
  }

  Exec exec_;
  Array<Scalar> x_, y_;
  Storage<Exec> storage_;
};

}  // namespace rowfold::detail
