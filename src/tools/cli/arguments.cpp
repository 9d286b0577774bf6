#include "tools/cli/arguments.hpp"

#include "cli_version.hpp"
#include "tools/cli/device.hpp"
#include "tools/generators/generators.hpp"
#include "tools/support/overwrite.hpp"

#include <CLI/CLI.hpp>

#include <array>
#include <cstdint>
#include <limits>
#include <set>
#include <vector>

namespace rowfold::cli {
namespace {

constexpr std::array examples{
    "info G3_circuit.tar.gz",
    "info power-law:rows=100000,per-row=32 --json",
    "info laplace-7:side=40 --compress",
    "info A.mtx --pack --mode T --vectors 8 --layout right",
    "multiply A.mtx.xz --cache",
    "multiply A.mtx x.mtx --mode T --kernel merge-path -o y.mtx",
    "multiply A.mtx B.mtx -o C.mtx",
    "convert G3_circuit.tar.gz G3_circuit.rowfold",
    "convert wheel:rows=1000 wheel.mtx",
    "kernels",
};

constexpr const char* matrix_help = R"(
MATRIX is a file, - for standard input, or a generator. A file is known by its content:
Matrix Market (also in a .tar.gz or .zip), SciPy's save_npz, PETSc's binary, or the binary
format of `rowfold convert`. It may be compressed with gzip, bzip2, xz or zstd.
A file wins over a generator of the same name. For PETSc's sbaij, write symmetric:FILE.

)";

constexpr const char* other_programs = R"(
Other programs, each with its own --help:
  rowfold-bench      Time rowfold beside other libraries, on your matrix
  rowfold-cg         Solve a linear system by conjugate gradients
  rowfold-pagerank   Rank the vertices of a graph
  rowfold-tpetra-cg  Solve a linear system under MPI; built only with Tpetra and Belos
  rowfold-tune       Fit the choice of kernels to rowfold-bench's results on your device
)";

// Not as CLI11's footer, which its later versions reflow.
std::string help(const CLI::App& app) {
  const auto chosen = app.get_subcommands();
  const std::string command = chosen.empty() ? "" : chosen.front()->get_name();
  std::string text = app.help() + "Examples:\n";
  for (const std::string example : examples) {
    if (example.rfind(command, 0) == 0) text += "  rowfold " + example + '\n';
  }
  if (command != "kernels") text += matrix_help + generators::help();
  if (command.empty()) text += other_programs;
  return text + "\nExit status: 0 done, 1 bad input, 2 bad usage.\n";
}

// An unset shell variable must not pass for an argument that was left out.
std::string not_empty(const std::string& value) {
  return value.empty() ? "must not be empty" : "";
}

// Which of the two lists applies is known only once X has been read.
std::set<std::string> every_kernel_name() {
  const std::vector<std::string> dense = kernel_names(false), sparse = kernel_names(true);
  std::set<std::string> names(dense.begin(), dense.end());
  names.insert(sparse.begin(), sparse.end());
  return names;
}

CLI::App* add_command(CLI::App& app, Arguments& arguments, void (*command)(const Arguments&),
                      const char* name, const char* summary) {
  CLI::App* const parser = app.add_subcommand(name, summary);
  parser->callback([&arguments, command] { arguments.command = command; });
  parser->add_option("MATRIX", arguments.matrix, "A file or a generator")
      ->required()
      ->check(not_empty);
  parser->add_flag("--cache", arguments.cache,
                   "Keep a binary copy beside MATRIX, and read that until MATRIX changes");
  return parser;
}

void add_mode(CLI::App& command, Arguments& arguments) {
  command
      .add_option("--mode", arguments.mode,
                  "N as it is (the default), C conjugated, T transposed, H both")
      ->transform(CLI::IsMember({"N", "C", "T", "H"}, CLI::ignore_case));
}

void add_info(CLI::App& app, Arguments& arguments) {
  constexpr int most_vectors = 1024;
  CLI::App* const info =
      add_command(app, arguments, cli::info, "info",
                  "Show the shape, the row statistics, and the kernel chosen with its reason");
  info->add_flag("--json", arguments.json, "Print JSON");
  info->add_flag("--pack", arguments.options.pack, "Let the plan copy the values");
  info->add_flag("--compress", arguments.options.compress,
                 "Let it also store repeated values once");
  info->add_option("--expected-calls", arguments.options.expected_calls,
                   "The products that the plan will serve")
      ->check(CLI::Range(std::int64_t{1}, std::numeric_limits<std::int64_t>::max(), "at least 1"))
      ->capture_default_str();
  add_mode(*info, arguments);
  info->add_option("--vectors", arguments.vectors, "Columns of x and y")
      ->check(CLI::Range(1, most_vectors));
  info->add_option("--layout", arguments.layout, "Layout of x and y; left by default")
      ->check(CLI::IsMember({"left", "right"}));
}

void add_commands(CLI::App& app, Arguments& arguments) {
  add_info(app, arguments);

  CLI::App* const multiply = add_command(app, arguments, cli::multiply, "multiply",
                                         "Write op(MATRIX) * X as Matrix Market: sparse if X is");
  multiply
      ->add_option("X", arguments.x, "An array of vectors, or a sparse matrix; all ones if absent")
      ->check(not_empty);
  add_mode(*multiply, arguments);
  multiply->add_flag("--compress", arguments.options.compress,
                     "Store repeated values once, as for a million products");
  multiply
      ->add_option("--kernel", arguments.options.kernel,
                   "Run this kernel, packing if it needs that")
      ->check(CLI::IsMember(every_kernel_name()));
  multiply->add_option("-o,--output", arguments.output, "Write here instead of standard output")
      ->check(not_empty);

  add_command(app, arguments, convert, "convert",
              "Write a matrix as Matrix Market or in the binary format")
      ->add_option("OUT", arguments.output,
                   "Text if it ends in .mtx, .mm or .txt, or is -; binary if in .rowfold")
      ->required()
      ->check(not_empty);

  app.add_subcommand("kernels", "List the kernels, one a line")->callback([&arguments] {
    for (const std::string& name : kernel_names(false)) arguments.text += name + '\n';
  });
}

void check_files(const Arguments& arguments) {
  if (arguments.matrix == "-" && arguments.x == "-") {
    throw tools::UsageError("MATRIX and X cannot both be standard input");
  }
  tools::refuse_to_overwrite(arguments.matrix, arguments.output);
  const bool converts = arguments.command == convert;
  tools::refuse_other_endings(arguments.output,
                              converts ? ".mtx .mm .txt .rowfold" : ".mtx .mm .txt");
}

}  // namespace

Arguments parse_arguments(int argc, const char* const* argv) {
  Arguments arguments;
  CLI::App app("Sparse matrix-vector products on Kokkos.", "rowfold");
  app.set_version_flag("--version", "rowfold " ROWFOLD_CLI_VERSION);
  app.require_subcommand(0, 1);
  add_commands(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    arguments.text = help(app);
    return arguments;
  } catch (const CLI::CallForVersion& version) {
    arguments.text = std::string(version.what()) + '\n';
    return arguments;
  } catch (const CLI::ParseError& error) {
    throw tools::UsageError(error.what());
  }
  if (app.get_subcommands().empty()) {
    throw tools::UsageError("a command is required: info, multiply, convert or kernels");
  }
  check_files(arguments);
  return arguments;
}

}  // namespace rowfold::cli
