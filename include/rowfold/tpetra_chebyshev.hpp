// A Chebyshev preconditioner in place of Ifpack2's. Optional: link Tpetra yourself.
#pragma once

#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/trilinos/smoother.hpp>
#include <rowfold/tpetra.hpp>

#include <cmath>
#include <cstddef>
#include <utility>

namespace rowfold {

/// The defaults are Ifpack2's. The polynomial is least from lambda_max / ratio to boost *
/// lambda_max.
struct ChebyshevOptions {
  int degree = 1;
  /// The largest eigenvalue of D^-1 * A. Zero has it estimated, by the power method.
  double lambda_max = 0;
  double ratio = 30;
  double boost = 1.1;
  /// Too few give too low an estimate, and then the preconditioner is not positive definite.
  int power_steps = 10;
};

/// Approximates the inverse of a positive definite A by `degree` Chebyshev steps from zero.
template <class Matrix>
class TpetraChebyshev
    : public Tpetra::Operator<typename Matrix::scalar_type, typename Matrix::local_ordinal_type,
                              typename Matrix::global_ordinal_type, typename Matrix::node_type> {
  using Scalar = typename Matrix::scalar_type;
  using Traits = Teuchos::ScalarTraits<Scalar>;
  using Map = typename Matrix::map_type;
  using Vector = typename TpetraOperator<Matrix>::Vector;
  using Vectors = typename TpetraOperator<Matrix>::Vectors;

 public:
  /// Shares A's plan with whoever else holds A. Collective.
  explicit TpetraChebyshev(Teuchos::RCP<TpetraOperator<Matrix>> A, ChebyshevOptions options = {})
      : operator_(std::move(A)), options_(options) {
    require(!operator_.is_null(), "the TpetraOperator is null");
    require(options.degree >= 1, "a Chebyshev polynomial's degree must be at least 1");
    require(options.power_steps >= 1, "power_steps must be at least 1");
    require(options.lambda_max >= 0 && std::isfinite(options.lambda_max),
            "lambda_max must be positive, or zero to have it estimated");
    require(options.ratio >= 1 && options.boost >= 1 && std::isfinite(options.boost),
            "a Chebyshev polynomial's ratio and boost must be at least 1");
    require(getDomainMap()->isSameAs(*getRangeMap()),
            "a Chebyshev preconditioner needs A's domain and range maps to be the same");
    set_up();
  }

  Teuchos::RCP<const Map> getDomainMap() const override { return operator_->getRangeMap(); }
  Teuchos::RCP<const Map> getRangeMap() const override { return operator_->getDomainMap(); }

  /// Y = alpha * M * X + beta * Y, where M is the approximate inverse. Collective.
  void apply(const Vectors& X, Vectors& Y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             Scalar alpha = Traits::one(), Scalar beta = Traits::zero()) const override {
    require(mode == Teuchos::NO_TRANS, "a Chebyshev preconditioner has no transposed mode");
    require(X.getNumVectors() == Y.getNumVectors(), "X and Y differ in their number of vectors");
    require(X.getLocalLength() == rows_ && Y.getLocalLength() == rows_,
            "X and Y must each have as many rows on this rank as A's maps");
    if (alpha == Traits::one() && beta == Traits::zero() && !X.aliases(Y)) {
      return smoother_.smooth(X, Y, /*from_zero=*/true);
    }
    Vectors result(Y.getMap(), Y.getNumVectors(), /*zeroOut=*/false);
    smoother_.smooth(X, result, /*from_zero=*/true);
    Y.update(alpha, result, beta);
  }

  /// Takes A's values, its diagonal and the estimate again, as Ifpack2's `compute` does.
  /// Collective.
  void refresh_values() {
    operator_->refresh_values();
    set_up();
  }

  /// As given, or as estimated.
  double lambda_max() const { return lambda_max_; }

 private:
  static void require(bool holds, const char* otherwise) {
    if (!holds) detail::fail_misuse(otherwise);
  }

  void set_up() {
    Vector inverse_diagonal = detail::diagonal_of(*operator_->matrix());
    require(!has_a_zero(inverse_diagonal), "A has a zero on its diagonal");
    detail::invert(inverse_diagonal, Traits::eps());
    const double lambda =
        options_.lambda_max > 0 ? options_.lambda_max : estimate(inverse_diagonal);
    require(lambda > 0 && std::isfinite(lambda),
            "the estimate of lambda_max is not a positive number; is A positive definite?");
    const bool only_divides = detail::is_nearly_one(lambda);
    smoother_ = {operator_, inverse_diagonal,
                 only_divides ? detail::jacobi_weights(1, 1)
                              : detail::chebyshev_weights(options_.degree, lambda / options_.ratio,
                                                          lambda * options_.boost)};
    lambda_max_ = only_divides ? 1 : lambda;
    rows_ = inverse_diagonal.getLocalLength();
  }

  static bool has_a_zero(const Vector& vector) {
    bool here = false;
    for (const Scalar& entry : vector.getData()) here = here || entry == Traits::zero();
    return detail::on_any_rank(here, vector);
  }

  double estimate(const Vector& inverse_diagonal) const {
    if (inverse_diagonal.getGlobalLength() == 0) return 1;
    Vector x(getDomainMap(), /*zeroOut=*/false), y(getDomainMap(), /*zeroOut=*/false);
    y.randomize();
    for (int step = 0; step < options_.power_steps; ++step) {
      x.scale(1 / y.norm2(), y);
      operator_->apply(x, y);
      y.elementWiseMultiply(1, inverse_diagonal, y, 0);
    }
    return Traits::real(x.dot(y));
  }

  Teuchos::RCP<TpetraOperator<Matrix>> operator_;
  ChebyshevOptions options_;
  detail::Smoother<Matrix> smoother_;
  double lambda_max_ = 0;
  std::size_t rows_ = 0;
};

}  // namespace rowfold
