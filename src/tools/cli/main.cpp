// The `rowfold` command. docs/command-line.md is its manual.
#include "tools/cli/arguments.hpp"
#include "tools/support/program.hpp"

#include <cstdio>

int main(int argc, char** argv) {
  return rowfold::tools::run_program("rowfold", [&] {
    const rowfold::cli::Arguments arguments = rowfold::cli::parse_arguments(argc, argv);
    if (arguments.command != nullptr) arguments.command(arguments);
    std::fputs(arguments.text.c_str(), stdout);
    return rowfold::tools::done;
  });
}
