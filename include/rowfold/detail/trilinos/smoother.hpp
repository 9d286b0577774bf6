// A run of Jacobi or Chebyshev steps on a TpetraOperator.
#pragma once

#include <rowfold/detail/multigrid/smoother.hpp>
#include <rowfold/detail/parallel/launch.hpp>
#include <rowfold/tpetra.hpp>

#include <Kokkos_Core.hpp>

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace rowfold::detail {

/// Ifpack2 then takes A for its diagonal, and its Chebyshev polynomial only divides by that.
inline bool is_nearly_one(double lambda_max) {
  return std::abs(lambda_max - 1) < 1e-6;
}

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
  Smoother(Teuchos::RCP<const Operator> A, const Vector& inverse_diagonal, Steps steps)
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
    const bool keeps_w = has_momentum(steps_);
    if (keeps_w) fit(w_, X);
    const auto take = [&](StepWeights step, const Vectors* from, Vectors& to) {
      if (from == nullptr) {
        step_from_zero(step.weight, B, keeps_w ? w_ : to, to);
      } else if (keeps_w) {
        operator_->chebyshev_step(step.weight, inverse_diagonal_, B, *from, step.momentum, w_, to);
      } else {
        operator_->jacobi_step(step.weight, inverse_diagonal_, B, *from, to);
      }
    };
    for_each_step(steps_, from_zero ? nullptr : &X, spare_, X, take);
  }

 private:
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
  Steps steps_;
  mutable Vectors w_, spare_;
};

}  // namespace rowfold::detail
