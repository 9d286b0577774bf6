// rowfold_time_trilinos SYSTEM SOLVES muelu|chebyshev stock|rowfold: CG through Belos.
#include <rowfold/muelu.hpp>
#include <rowfold/tpetra_chebyshev.hpp>

#include "timed_run.hpp"
#include "tools/tpetra/types.hpp"

#include <BelosLinearProblem.hpp>
#include <BelosPseudoBlockCGSolMgr.hpp>
#include <BelosTpetraAdapter.hpp>
#include <Ifpack2_Chebyshev.hpp>
#include <MueLu_CreateTpetraPreconditioner.hpp>
#include <Tpetra_Core.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace rowfold::frameworks {
namespace {

using namespace tpetra;
using Teuchos::rcp;
using Teuchos::RCP;

constexpr int degree_alone = 4;
/// Trilinos' ten leave the preconditioners indefinite on elasticity.
constexpr int power_steps = 40;

struct Operators {
  RCP<const Operator> A, preconditioner;
};

RCP<Matrix> distribute(const System& system) {
  const Share share(system);
  const detail::FileMatrix& whole = system.A;
  const auto rows = rcp(new Map(whole.rows, share.count, 0, Tpetra::getDefaultComm()));
  std::vector<std::size_t> lengths(share.count);
  const std::int64_t* offsets = &whole.row_map[share.first];
  for (int row = 0; row < share.count; ++row) lengths[row] = offsets[row + 1] - offsets[row];
  const auto A = rcp(new Matrix(rows, Teuchos::ArrayView<const std::size_t>{lengths}));
  for (int row = 0; row < share.count; ++row) {
    const std::vector<Global> columns(whole.entries.begin() + offsets[row],
                                      whole.entries.begin() + offsets[row + 1]);
    A->insertGlobalValues(share.first + row, static_cast<int>(columns.size()),
                          &whole.values[offsets[row]], columns.data());
  }
  A->fillComplete();
  return A;
}

void fill(Vectors& vectors, std::size_t column, const double* own) {
  std::copy_n(own, vectors.getLocalLength(), vectors.getDataNonConst(column).get());
}

Options compressing() {
  Options options;
  options.compress = true;
  return options;
}

Teuchos::ParameterList chebyshev_list(int degree) {
  return Teuchos::ParameterList()
      .set("chebyshev: degree", degree)
      .set("chebyshev: eigenvalue max iterations", power_steps);
}

Operators with_muelu(const System& system, const RCP<Matrix>& A, bool ours) {
  Teuchos::ParameterList list;
  list.set("verbosity", "none");
  list.set("number of equations", system.unknowns_per_node);
  list.set("coarse: max size", 500);
  list.set("fuse prolongation and update", true);
  list.set("smoother: type", "CHEBYSHEV");
  list.set("sa: eigenvalue estimate num iterations", power_steps);
  list.sublist("smoother: params") = chebyshev_list(2);
  if (!system.rigid_motions.empty()) {
    const auto motions = rcp(new Vectors(A->getRowMap(), system.rigid_motions.size()));
    for (std::size_t j = 0; j < system.rigid_motions.size(); ++j) {
      fill(*motions, j, &system.rigid_motions[j][Share(system).first]);
    }
    list.sublist("user data").set("Nullspace", motions);
  }
  RCP<MueLu::TpetraOperator<double>> cycle;
  time_part("preconditioner",
            [&] { cycle = MueLu::CreateTpetraPreconditioner(RCP<Operator>(A), list); });
  Operators operators{A, cycle};
  if (ours)
    time_part("set-up", [&] { operators.A = adopt(*cycle->GetHierarchy(), compressing()).A; });
  return operators;
}

/// Each side's set-up is its own here, so all of it is counted with the solves.
Operators with_chebyshev(const RCP<Matrix>& A, bool ours) {
  Operators operators;
  std::srand(1);  // Both start their estimates from the same random vector.
  time_part("set-up", [&] {
    if (ours) {
      const auto product = rcp(new TpetraOperator(A, compressing()));
      ChebyshevOptions options{degree_alone};
      options.power_steps = power_steps;
      operators = {product, rcp(new TpetraChebyshev(product, options))};
    } else {
      const auto polynomial = rcp(new Ifpack2::Chebyshev<Tpetra::RowMatrix<double>>(A));
      polynomial->setParameters(chebyshev_list(degree_alone));
      polynomial->initialize();
      polynomial->compute();
      operators = {A, polynomial};
    }
  });
  return operators;
}

void run(const System& system, int solves, bool multigrid, bool ours) {
  const RCP<Matrix> A = distribute(system);
  const Operators operators = multigrid ? with_muelu(system, A, ours) : with_chebyshev(A, ours);
  const auto x = rcp(new Vectors(A->getDomainMap(), 1)), b = rcp(new Vectors(A->getRangeMap(), 1));
  const auto problem = rcp(new Belos::LinearProblem<double, Vectors, Operator>(operators.A, x, b));
  problem->setRightPrec(operators.preconditioner);
  const auto list = Teuchos::parameterList();
  list->set("Convergence Tolerance", tolerance).set("Maximum Iterations", 2000);
  Belos::PseudoBlockCGSolMgr<double, Vectors, Operator> cg(problem, list);
  time_solves(system, solves, [&](const double* given, double* found) {
    fill(*b, 0, given);
    time_part("solve", [&] {
      x->putScalar(0);
      problem->setProblem();
      cg.solve();
    });
    std::copy_n(x->getData(0).get(), x->getLocalLength(), found);
    return cg.getNumIters();
  });
}

}  // namespace
}  // namespace rowfold::frameworks

int main(int argc, char** argv) {
  using namespace rowfold::frameworks;
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() != 4 || (words[2] != "muelu" && words[2] != "chebyshev") ||
      (words[3] != "stock" && words[3] != "rowfold")) {
    std::fputs("usage: rowfold_time_trilinos SYSTEM SOLVES muelu|chebyshev stock|rowfold\n",
               stderr);
    return 2;
  }
  run(make_system(words[0]), std::stoi(words[1]), words[2] == "muelu", words[3] == "rowfold");
}
