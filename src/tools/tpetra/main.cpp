// rowfold-tpetra-cg. docs/tpetra.md is its manual.
//
// The first rank reads the arguments and the matrix, and does all the printing. The others learn
// from it whether to solve, and with which status to end.
#include "tools/solvers/settings.hpp"
#include "tools/solvers/system.hpp"
#include "tools/support/program.hpp"
#include "tools/support/quiet_kokkos.hpp"
#include "tools/tpetra/solve.hpp"

#include <fmt/format.h>
#include <mpi.h>
#include <Teuchos_GlobalMPISession.hpp>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <stdexcept>

namespace rowfold::tpetra {
namespace {

/// In place of a limit on the iterations: there is nothing to solve.
constexpr int no_solve = 0;

int from_first_rank(int value = 0) {
  MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
  return value;
}

/// An error here may be one rank's alone, and the others would wait for that rank for ever.
Solution solve_or_abort(const detail::FileMatrix& matrix, int max_iterations) {
  const tools::QuietKokkos kokkos;
  try {
    return solve(matrix, max_iterations);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "rowfold-tpetra-cg: %s\n", tools::cause_of(error));
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    throw;
  }
}

void report(const Solution& solution) {
  if (solution.indefinite) {
    throw std::runtime_error(
        "the matrix is not positive definite: there is a direction p in which p'Ap is not "
        "positive");
  }
  if (!solution.converged()) {
    throw std::runtime_error(
        fmt::format("the solve did not converge: the relative residual is {:g} after {} iterations",
                    solution.residual, solution.iterations));
  }
  std::printf("iterations %d\nresidual %.3e\nranks %d\n", solution.iterations, solution.residual,
              Teuchos::GlobalMPISession::getNProc());
}

int lead(int argc, char** argv) {
  bool started = false;
  const auto load_and_solve = [&](const solvers::Settings& settings) {
    const detail::FileMatrix matrix = solvers::load_system(settings.matrix, settings.cache);
    if (matrix.field == detail::Field::complex) {
      throw std::runtime_error("the matrix is complex, and this command is real; use rowfold-cg");
    }
    started = true;
    report(solve_or_abort(matrix, from_first_rank(static_cast<int>(settings.max_iterations))));
  };
  const int status = solvers::run(solvers::Program::tpetra_cg, argc, argv, load_and_solve);
  if (!started) from_first_rank(no_solve);
  return from_first_rank(status);
}

int follow() {
  const int max_iterations = from_first_rank();
  if (max_iterations != no_solve) solve_or_abort({}, max_iterations);
  return from_first_rank();
}

}  // namespace
}  // namespace rowfold::tpetra

int main(int argc, char** argv) {
  rowfold::tools::hold_closed_streams();  // MPI opens files
  const Teuchos::GlobalMPISession mpi(&argc, &argv, /*out=*/nullptr);
  const bool is_first = Teuchos::GlobalMPISession::getRank() == 0;
  return is_first ? rowfold::tpetra::lead(argc, argv) : rowfold::tpetra::follow();
}
