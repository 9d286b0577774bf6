// Belos' conjugate gradients with MueLu's multigrid, on any number of ranks. One call puts the
// products and the smoothers on rowfold.
#include <rowfold/muelu.hpp>

#include <BelosLinearProblem.hpp>
#include <BelosPseudoBlockCGSolMgr.hpp>
#include <BelosTpetraAdapter.hpp>
#include <MueLu_CreateTpetraPreconditioner.hpp>
#include <Tpetra_Core.hpp>

#include <iostream>
#include <string>

using Matrix = Tpetra::CrsMatrix<double>;
using Vectors = Tpetra::MultiVector<double>;
using Operator = Tpetra::Operator<double>;
using Global = Matrix::global_ordinal_type;
using Teuchos::rcp;
using Teuchos::RCP;

RCP<Matrix> laplacian(Global side) {
  const auto rows = rcp(new Matrix::map_type(side * side, 0, Tpetra::getDefaultComm()));
  auto A = rcp(new Matrix(rows, 5));
  for (Global row = rows->getMinGlobalIndex(); row <= rows->getMaxGlobalIndex(); ++row) {
    const auto add = [&](Global column, double value) {
      A->insertGlobalValues(row, 1, &value, &column);
    };
    add(row, 4);
    for (const Global step : {Global{1}, side}) {
      if (row / step % side > 0) add(row - step, -1);
      if (row / step % side < side - 1) add(row + step, -1);
    }
  }
  A->fillComplete();
  return A;
}

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const RCP<Matrix> A = laplacian(200);

  Teuchos::ParameterList multigrid;
  multigrid.set("verbosity", "none");
  multigrid.set("smoother: type", "CHEBYSHEV");
  multigrid.sublist("smoother: params").set("chebyshev: degree", 2);
  const auto M = MueLu::CreateTpetraPreconditioner(RCP<Operator>(A), multigrid);

  rowfold::Options options;
  options.compress = true;  // Call adopt again if A changes.
  const auto adoption = rowfold::adopt(*M->GetHierarchy(), options);

  const auto x = rcp(new Vectors(A->getDomainMap(), 1)), b = rcp(new Vectors(A->getRangeMap(), 1));
  b->putScalar(1);
  const auto problem = rcp(new Belos::LinearProblem<double, Vectors, Operator>(adoption.A, x, b));
  problem->setRightPrec(M);
  problem->setProblem();
  const auto limits = Teuchos::parameterList();
  limits->set("Convergence Tolerance", 1e-8).set("Maximum Iterations", 50);
  Belos::PseudoBlockCGSolMgr<double, Vectors, Operator> cg(problem, limits);
  const bool converged = cg.solve() == Belos::Converged;

  if (A->getComm()->getRank() == 0) {
    for (const std::string& line : adoption.left_alone) std::cout << "left alone: " << line << '\n';
    std::cout << cg.getNumIters() << " iterations\n";
  }
  return converged ? 0 : 1;
}
