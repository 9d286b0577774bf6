// rowfold_time_multigrid FOLDER SOLVES stock|rowfold|single: CG on the default execution space.
// rowfold_time_multigrid SYSTEM FOLDER: writes a system's arrays, for pyamg_levels.py to read.
#include "solver.hpp"
#include "systems.hpp"
#include "tools/support/program.hpp"
#include "tools/support/quiet_kokkos.hpp"

#include <Kokkos_Core.hpp>

#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

namespace rowfold::frameworks {
namespace {

template <class List>
void write_array(const std::string& path, const List& numbers) {
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(numbers.data()),
             static_cast<std::streamsize>(numbers.size() * sizeof(numbers[0])));
  file.close();
}

void write_system(const System& system, const std::string& folder) {
  write_array(folder + "/row_map",
              std::vector<std::int64_t>(system.A.row_map.begin(), system.A.row_map.end()));
  write_array(folder + "/entries",
              std::vector<std::int32_t>(system.A.entries.begin(), system.A.entries.end()));
  write_array(folder + "/values", system.A.values);
  std::vector<double> motions;
  for (const auto& motion : system.rigid_motions)
    motions.insert(motions.end(), motion.begin(), motion.end());
  write_array(folder + "/motions", motions);
}

void print(const char* label, double value) {
  std::printf("%s %.9g\n", label, value);
}

template <class SetUp>
void time_solves(const Hierarchy& hierarchy, int solves, SetUp set_up) {
  const detail::FileMatrix& A = hierarchy.finest;
  const ConjugateGradients solver(A.rows);
  const Vector x("x", A.rows);
  std::vector<std::vector<double>> given;
  std::vector<Vector> b, found;
  for (int index = 1; index <= solves; ++index) {
    given.push_back(right_hand_side(A, index));
    b.push_back(tools::upload<double>(given.back().data(), A.rows));
    found.emplace_back("x", A.rows);
  }
  // A process's first solve also loads the code. Nothing that it sets up is kept.
  solver.solve(set_up(), b.at(0), x);

  print("rows", static_cast<double>(A.rows));
  print("nnz", static_cast<double>(A.nnz()));
  Kokkos::fence();
  Kokkos::Timer timer;
  const auto lap = [&](const char* label) {
    Kokkos::fence();
    print(label, timer.seconds());
    timer.reset();
  };
  const auto side = set_up();
  lap("set-up");
  for (int index = 0; index < solves; ++index) {
    print("iterations", solver.solve(side, b[index], found[index]));
    lap("solve");
  }
  for (int index = 0; index < solves; ++index) {
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), found[index]);
    print("residual", true_residual(A, given[index], {host.data(), host.data() + host.size()}));
  }
}

void time_side(const Hierarchy& hierarchy, int solves, const std::string& side) {
  constexpr std::int64_t usual_iterations = 20;  // What a user would tell rowfold to expect.
  if (side == "stock")
    return time_solves(hierarchy, solves, [&] { return OnKokkosKernels(hierarchy); });
  time_solves(hierarchy, solves,
              [&] { return OnRowfold(hierarchy, solves * usual_iterations, side == "single"); });
}

}  // namespace
}  // namespace rowfold::frameworks

int main(int argc, char** argv) {
  using namespace rowfold;
  using namespace rowfold::frameworks;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const bool solves =
      words.size() == 3 && (words[2] == "stock" || words[2] == "rowfold" || words[2] == "single");
  if (!solves && words.size() != 2) {
    std::fputs(
        "usage: rowfold_time_multigrid FOLDER SOLVES stock|rowfold|single, or SYSTEM FOLDER\n",
        stderr);
    return 2;
  }
  return tools::run_program("rowfold_time_multigrid", [&] {
    if (solves) {
      const tools::QuietKokkos kokkos;
      time_side(read_hierarchy(words[0]), std::stoi(words[1]), words[2]);
    } else {
      write_system(make_system(words[0]), words[1]);
    }
    return tools::done;
  });
}
