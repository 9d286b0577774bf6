#include "timed_run.hpp"

#include <mpi.h>

#include <cstdio>

namespace rowfold::frameworks {
namespace {

int my_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

void print(const char* label, double value) {
  if (my_rank() == 0) std::printf("%s %.9g\n", label, value);
}

}  // namespace

Share::Share(const System& system) {
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const std::int64_t nodes = system.A.rows / system.unknowns_per_node;
  const auto start = [&](int rank) {
    return static_cast<int>(nodes * rank / ranks) * system.unknowns_per_node;
  };
  first = start(my_rank());
  count = start(my_rank() + 1) - first;
}

void time_part(const char* label, const std::function<void()>& part) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  part();
  MPI_Barrier(MPI_COMM_WORLD);
  print(label, MPI_Wtime() - start);
}

void print_total(const char* label, double own) {
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  print(label, own);
}

void time_solves(const System& system, int solves, const Solve& solve) {
  const Share share(system);
  const int rows = static_cast<int>(system.A.rows);
  print("rows", rows);
  print("nnz", static_cast<double>(system.A.nnz()));
  for (int index = 1; index <= solves; ++index) {
    const std::vector<double> b = right_hand_side(system.A, index);
    std::vector<double> x(rows);
    const int iterations = solve(b.data() + share.first, x.data() + share.first);
    MPI_Allreduce(MPI_IN_PLACE, x.data(), rows, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    print("iterations", iterations);
    print("residual", true_residual(system.A, b, x));
  }
}

}  // namespace rowfold::frameworks
