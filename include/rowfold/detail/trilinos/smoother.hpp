// A run of Jacobi or Chebyshev steps on a TpetraOperator.
#pragma once

#include <rowfold/detail/parallel/launch.hpp>
#include <rowfold/detail/trilinos/weights.hpp>
#include <rowfold/tpetra.hpp>

#include <Kokkos_Core.hpp>

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace rowfold::detail {

/// The step from x = 0, which needs no product.
template <class Scalar>
struct StepFromZero {
  Scalar weight;
  const Scalar *inverse_diagonal, *b;
  Scalar *w, *x;  ///< w may be x.

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const Scalar update = weight * inverse_diagonal[row] * b[row];
    w[row] = update;
    x[row] = update;
  }
};

/// On A's range map. Collective.
template <class Matrix>
auto diagonal_of(const Matrix& A) {
  using Vector = typename TpetraOperator<Matrix>::Vector;
  Vector diagonal(A.getRowMap());
  A.getLocalDiagCopy(diagonal);
  const auto exporter = A.getCrsGraph()->getExporter();
  if (!exporter) return diagonal;
  Vector summed(A.getRangeMap());
  summed.doExport(diagonal, *exporter, Tpetra::ADD_ASSIGN);
  return summed;
}

/// An entry that is smaller than `least` gets `least` itself as its inverse, as in Ifpack2.
template <class Vector>
void invert(Vector& diagonal, double least) {
  using Scalar = typename Vector::scalar_type;
  for (Scalar& entry : diagonal.getDataNonConst()) {
    entry = std::abs(entry) < std::abs(least) ? Scalar(least) : Scalar(1) / entry;
  }
}

/// Collective.
template <class Vector>
bool on_any_rank(bool here, const Vector& vector) {
  int anywhere = 0;
  Teuchos::reduceAll(*vector.getMap()->getComm(), Teuchos::REDUCE_MAX, int{here},
                     Teuchos::outArg(anywhere));
  return anywhere != 0;
}

template <class Matrix>
class Smoother {
  using Operator = TpetraOperator<Matrix>;
  using Vector = typename Operator::Vector;
  using Vectors = typename Operator::Vectors;

 public:
  Smoother() = default;
  Smoother(Teuchos::RCP<const Operator> A, const Vector& inverse_diagonal,
           std::vector<StepWeights> steps)
      : operator_(std::move(A)), inverse_diagonal_(inverse_diagonal), steps_(std::move(steps)) {}

  /// Improves X, or overwrites it if it is to be taken as zero. B must be apart from X.
  void smooth(const Vectors& B, Vectors& X, bool from_zero) const {
    if (!B.isConstantStride()) return smooth(Vectors(B, Teuchos::Copy), X, from_zero);
    if (!X.isConstantStride()) {
      Vectors adjacent(X, Teuchos::Copy);
      smooth(B, adjacent, from_zero);
      return Tpetra::deep_copy(X, adjacent);
    }
    if (steps_.size() > 1) fit(spare_, X);
    if (has_momentum()) fit(w_, X);

    // The steps write to X and to the spare in turn, and the last one to X.
    const Vectors* current = &X;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const auto [weight, momentum] = steps_[i];
      Vectors& next = (steps_.size() - i) % 2 == 1 ? X : spare_;
      if (i == 0 && from_zero) {
        step_from_zero(weight, B, has_momentum() ? w_ : next, next);
      } else if (has_momentum()) {
        operator_->chebyshev_step(weight, inverse_diagonal_, B, *current, momentum, w_, next);
      } else {
        operator_->jacobi_step(weight, inverse_diagonal_, B, *current, next);
      }
      current = &next;
    }
  }

 private:
  bool has_momentum() const { return steps_.back().momentum != 0; }

  void fit(Vectors& workspace, const Vectors& X) const {
    if (workspace.getNumVectors() == X.getNumVectors()) return;
    workspace = Vectors(operator_->getDomainMap(), X.getNumVectors(), /*zeroOut=*/false);
  }

  void step_from_zero(double weight, const Vectors& B, Vectors& W, Vectors& X) const {
    using Scalar = typename Matrix::impl_scalar_type;
    const auto scales = inverse_diagonal_.getLocalViewDevice(Tpetra::Access::ReadOnly);
    const auto b = B.getLocalViewDevice(Tpetra::Access::ReadOnly);
    const auto w = W.getLocalViewDevice(Tpetra::Access::OverwriteAll);
    const auto x = X.getLocalViewDevice(Tpetra::Access::OverwriteAll);
    for (std::size_t j = 0; j < x.extent(1); ++j) {
      const auto column = [j](const auto& view) {
        return Kokkos::subview(view, Kokkos::ALL, j).data();
      };
      for_each_index("rowfold::step_from_zero", typename Matrix::execution_space(), x.extent(0),
                     StepFromZero<Scalar>{static_cast<Scalar>(weight), scales.data(), column(b),
                                          column(w), column(x)});
    }
  }

  Teuchos::RCP<const Operator> operator_;
  Vector inverse_diagonal_;
  std::vector<StepWeights> steps_;
  mutable Vectors w_, spare_;
};

}  // namespace rowfold::detail
