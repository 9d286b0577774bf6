// Makes the rowfold smoother that does what one of MueLu's does.
//
// Ifpack2 has many variants, and gains more with each release. So only the usual parameters are
// read, and a trial on a random vector shows whether any other has changed the result.
#pragma once

#include <rowfold/detail/trilinos/muelu_parts.hpp>

#include <MueLu_SmootherPrototype.hpp>
#include <Teuchos_ParameterList.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

namespace rowfold::detail {

template <class T>
T parameter(const Teuchos::ParameterList& list, const char* name, T otherwise) {
  return list.isType<T>(name) ? list.get<T>(name) : otherwise;
}

struct Recipe {
  Steps steps;  ///< Empty for a smoother of another kind.
  double least_diagonal = 0;
};

template <class Matrix>
Recipe recipe_of(const Like<MueLu::SmootherBase, Matrix>& stock, const LevelMatrix<Matrix>& A) {
  using Scalar = typename Matrix::scalar_type;
  using Traits = Teuchos::ScalarTraits<Scalar>;
  const auto* prototype = dynamic_cast<const Like<MueLu::SmootherPrototype, Matrix>*>(&stock);
  if (prototype == nullptr) return {};
  const Teuchos::ParameterList& list = prototype->GetParameterList();
  const auto number = [&](const char* name, Scalar otherwise) -> double {
    const double as_scalar = Traits::real(parameter(list, name, otherwise));
    return parameter(list, name, as_scalar);
  };
  const auto is = [text = stock.description()](const char* kind) {
    return text.find(kind) != std::string::npos;
  };

  if (is("Ifpack2::Chebyshev")) {
    // MueLu leaves Ifpack2's estimate with the matrix.
    const double lambda = number("chebyshev: max eigenvalue", A.GetMaxEigenvalueEstimate());
    if (is_nearly_one(lambda)) return {};
    return {chebyshev_weights(parameter(list, "chebyshev: degree", 1),
                              lambda / number("chebyshev: ratio eigenvalue", 30),
                              lambda * number("chebyshev: boost factor", 1.1)),
            number("chebyshev: min diagonal value", Traits::eps())};
  }
  if (is("Ifpack2::Relaxation") && is("Type: Jacobi")) {
    return {jacobi_weights(parameter(list, "relaxation: sweeps", 1),
                           number("relaxation: damping factor", 1))};
  }
  return {};
}

/// x and D^-1 * b are about 1 in every row, so a difference shows in any one row, whatever its
/// scale, and even if it is empty.
template <class Matrix, class Vector>
bool agree(const Like<MueLu::SmootherBase, Matrix>& stock, const Smoother<Matrix>& ours,
           const Vector& inverse_diagonal) {
  using Vectors = typename TpetraOperator<Matrix>::Vectors;
  using Wrapped = Like<Xpetra::TpetraMultiVector, Matrix>;
  Vector b(inverse_diagonal.getMap()), theirs(inverse_diagonal.getMap());
  b.reciprocal(inverse_diagonal);
  theirs.randomize();
  Vector x(theirs, Teuchos::Copy);
  Wrapped wrapped(Teuchos::rcpFromRef<Vectors>(theirs));
  stock.Apply(wrapped, Wrapped(Teuchos::rcpFromRef<Vectors>(b)), false);
  ours.smooth(b, x, /*from_zero=*/false);

  const double rounding =
      std::pow(Teuchos::ScalarTraits<typename Matrix::scalar_type>::eps(), 0.75);
  const auto close = [&](auto one, auto other) {
    return std::abs(one - other) / (1 + std::abs(other)) <= rounding;  // Never for NaN or Inf.
  };
  const auto found = x.getData(), wanted = theirs.getData();
  return !on_any_rank(!std::equal(found.begin(), found.end(), wanted.begin(), close), x);
}

/// Null if rowfold has no such smoother. Collective.
template <class Matrix>
Teuchos::RCP<LevelSmoother<Matrix>> imitate(
    const Teuchos::RCP<Like<MueLu::SmootherBase, Matrix>>& stock, const LevelMatrix<Matrix>& A) {
  Recipe recipe = recipe_of(*stock, A);
  if (recipe.steps.empty()) return Teuchos::null;
  auto inverse_diagonal = diagonal_of(*A.tpetra_operator()->matrix());
  invert(inverse_diagonal, recipe.least_diagonal);
  Smoother<Matrix> ours(A.tpetra_operator(), inverse_diagonal, std::move(recipe.steps));
  if (!agree(*stock, ours, inverse_diagonal)) return Teuchos::null;
  return Teuchos::rcp(new LevelSmoother<Matrix>(stock, std::move(ours)));
}

}  // namespace rowfold::detail
