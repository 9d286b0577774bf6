#include "tools/solvers/settings.hpp"

#include "tools/generators/generators.hpp"
#include "tools/support/overwrite.hpp"
#include "tools/support/program.hpp"

#include <CLI/CLI.hpp>

#include <array>
#include <cstdio>

namespace rowfold::solvers {
namespace {

void add_options(CLI::App& app, Program program, Settings& settings) {
  const CLI::Range positive(std::int64_t{1}, std::int64_t{INT32_MAX}, "at least 1");
  const bool cg = program != Program::pagerank;
  app.description(cg ? "Solves A x = A 1 by Jacobi-preconditioned conjugate gradients."
                     : "Ranks the vertices of a graph. Entry (i, j) is a link from i to j.");
  app.add_option(cg ? "MATRIX" : "GRAPH", settings.matrix, "A file or a generator")->required();
  if (cg) {
    app.add_option("--max-iterations", settings.max_iterations, "Give up after this many")
        ->check(positive)
        ->capture_default_str();
  } else {
    app.add_option("--top", settings.top, "Print only this many vertices")->check(positive);
  }
  app.add_flag("--cache", settings.cache, "Keep a binary copy beside the file, and read that");
  if (program == Program::tpetra_cg) return;
  auto* const peer =
      app.add_flag("--kokkos-kernels", settings.kokkos_kernels, "Multiply with Kokkos Kernels");
  if (!cg) {
    app.add_flag("--stored-transpose", settings.stored_transpose,
                 "Let Kokkos Kernels store the transpose first")
        ->needs(peer);
  }
  app.add_option("--plan-for", settings.plan_for, "Plan once, for this many products")
      ->check(positive)
      ->excludes(peer);
  app.add_option("--repeat", settings.repeat, "Solve this often, and report the median time")
      ->check(positive);
}

}  // namespace

int run(Program program, int argc, char** argv, const std::function<void(const Settings&)>& solve) {
  constexpr std::array names{"rowfold-cg", "rowfold-pagerank", "rowfold-tpetra-cg"};
  const char* const name = names[static_cast<int>(program)];
  return tools::run_program(name, [&] {
    Settings settings;
    CLI::App app("", name);
    add_options(app, program, settings);
    try {
      app.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
      std::printf("%s\n%s\nExit status: 0 done, 1 bad input or no solution, 2 bad usage.\n",
                  app.help().c_str(), generators::help().c_str());
      return tools::done;
    } catch (const CLI::ParseError& error) {
      throw tools::UsageError(error.what());
    }
    tools::refuse_to_overwrite(settings.matrix, "-");
    solve(settings);
    return tools::done;
  });
}

}  // namespace rowfold::solvers
