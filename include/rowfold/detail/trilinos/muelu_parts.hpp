// rowfold's matrix and smoother, in the forms that a MueLu level holds.
#pragma once

#include <rowfold/detail/trilinos/smoother.hpp>
#include <rowfold/tpetra.hpp>

#include <MueLu_SmootherBase.hpp>
#include <Xpetra_CrsMatrixWrap.hpp>
#include <Xpetra_TpetraMultiVector.hpp>

#include <cstddef>
#include <string>
#include <tuple>
#include <utility>

namespace rowfold::detail {

/// A Trilinos template, on the types of a Tpetra::CrsMatrix.
template <template <class, class, class, class> class Template, class Matrix>
using Like = Template<typename Matrix::scalar_type, typename Matrix::local_ordinal_type,
                      typename Matrix::global_ordinal_type, typename Matrix::node_type>;

/// Still the matrix that it was made from, so that MueLu can describe it and set up from it again.
template <class Matrix>
class LevelMatrix : public Like<Xpetra::CrsMatrixWrap, Matrix> {
  using Stock = Like<Xpetra::CrsMatrixWrap, Matrix>;
  using Vectors = Like<Xpetra::MultiVector, Matrix>;
  using Scalar = typename Matrix::scalar_type;

 public:
  LevelMatrix(const Stock& stock, const Teuchos::RCP<const Matrix>& A, const Options& options)
      : Stock(stock), options_(options), operator_(new TpetraOperator<Matrix>(A, options)) {}

  /// The user's duties are those of the latest options. Smoothers share the operator, so it is
  /// changed in place.
  void adopt_again(const Options& options) {
    const auto duties = [](const Options& of) {
      return std::tie(of.pack, of.compress, of.symmetric);
    };
    if (duties(options) == duties(options_)) return operator_->refresh_values();
    *operator_ = TpetraOperator<Matrix>(operator_->matrix(), options);
    options_ = options;
  }

  using Stock::apply;
  void apply(const Vectors& X, Vectors& Y, Teuchos::ETransp mode, Scalar alpha,
             Scalar beta) const override {
    operator_->apply(Xpetra::toTpetra(X), Xpetra::toTpetra(Y), mode, alpha, beta);
  }

  void residual(const Vectors& X, const Vectors& B, Vectors& R) const override {
    operator_->residual(Xpetra::toTpetra(B), Xpetra::toTpetra(X), Xpetra::toTpetra(R));
  }

  const Teuchos::RCP<TpetraOperator<Matrix>>& tpetra_operator() const { return operator_; }

 private:
  Options options_;
  Teuchos::RCP<TpetraOperator<Matrix>> operator_;
};

template <class Matrix>
class LevelSmoother : public Like<MueLu::SmootherBase, Matrix> {
  using Stock = Like<MueLu::SmootherBase, Matrix>;
  using Vectors = Like<Xpetra::MultiVector, Matrix>;

 public:
  LevelSmoother(Teuchos::RCP<Stock> stock, Smoother<Matrix> smoother)
      : stock_(std::move(stock)), smoother_(std::move(smoother)) {}

  void Apply(Vectors& X, const Vectors& B, bool from_zero) const override {
    smoother_.smooth(Xpetra::toTpetra(B), Xpetra::toTpetra(X), from_zero);
  }

  std::size_t getNodeSmootherComplexity() const override {
    return stock_->getNodeSmootherComplexity();
  }

  std::string description() const override { return "rowfold for " + stock_->description(); }

 private:
  Teuchos::RCP<Stock> stock_;
  Smoother<Matrix> smoother_;
};

}  // namespace rowfold::detail
