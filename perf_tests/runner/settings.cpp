#include "runner/settings.hpp"

#include "runner/levels.hpp"
#include "runner/matrix_files.hpp"
#include "tools/generators/generators.hpp"
#include "tools/support/overwrite.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <regex>
#include <system_error>

namespace rowfold::bench {
namespace {

constexpr const char* examples = R"(Examples:
  rowfold-bench                                   uniform and power-law
  rowfold-bench wave.mtx.xz stencil-27:side=64 --scalar double
  rowfold-bench A.npz --full                      every kernel and every peer
  rowfold-bench --suite matrices --json results.json
  rowfold-bench --suite matrices --group real --contender 'plan|kk.*'
  rowfold-bench --suite matrices --suite-name shapes --json shapes.json
  rowfold-bench --suite matrices --suite-name values --json values.json
  rowfold-bench band --product N --product T --product N:vectors=8,layout=right
  rowfold-bench wave.mtx.xz --product thin:cols=512 --product thin-reused:cols=512

)";

/// An option that sets an enumeration, whose names are in the enumerators' order.
template <class Enumeration, class Target, class Names>
CLI::Option* add_choice(CLI::App& app, const char* flag, Target& target, const Names& all,
                        const char* help) {
  const std::vector<std::string> names(all.begin(), all.end());
  const auto set = [&target, names](const std::string& name) {
    target = static_cast<Enumeration>(std::find(names.begin(), names.end(), name) - names.begin());
  };
  return app.add_option_function<std::string>(flag, set, help)->check(CLI::IsMember(names));
}

void add_filter(CLI::App& app, const std::string& flag, Filter& filter, const std::string& help) {
  const auto compile = [flag, &filter](const std::string& text) {
    try {
      filter = [pattern = std::regex(text)](const std::string& name) {
        return std::regex_match(name, pattern);
      };
    } catch (const std::regex_error&) {
      throw UsageError(flag + ": '" + text + "' is not a regular expression");
    }
  };
  app.add_option_function<std::string>(flag, compile, help)
      ->type_name("REGEX")
      ->group("Filters (a REGEX must match the whole name)");
}

void add_filters(CLI::App& app, Settings& settings) {
  add_filter(app, "--matrix", settings.keeps_matrix, "Only these matrices");
  add_filter(app, "--group", settings.keeps_group,
             "Only these of real, enlarged, generated, own, model, other");
  add_filter(app, "--contender", settings.keeps_contender, "Only these contenders; implies --full");
  add_choice<Precision>(app, "--scalar", settings.precision, precision_names,
                        "Only this type; mixed is a float matrix with double vectors")
      ->group(app.get_option("--matrix")->get_group());
}

void add_duration(CLI::App& app, const std::string& flag, double& milliseconds,
                  const std::string& help) {
  const auto set = [flag, &milliseconds](double given) {
    if (std::isnan(given)) throw UsageError(flag + " must be a number");  // Range lets it pass.
    milliseconds = given;
  };
  app.add_option_function<double>(flag, set, help)
      ->check(CLI::Range(0.0, 60000.0))
      ->default_val(milliseconds)
      ->group("Timing");
}

void add_timing(CLI::App& app, Timing& timing) {
  app.add_option("--samples", timing.samples,
                 "Batches timed for each contender; unless this is given, the overview takes more "
                 "where levels are close")
      ->check(CLI::Range(1, 10000))
      ->capture_default_str()
      ->group("Timing");
  add_duration(app, "--batch-ms", timing.batch_ms, "How long a batch of calls should last");
  add_duration(app, "--warm-up-ms", timing.warm_up_ms,
               "How long to call before each batch, untimed; 3 in a suite");
  app.add_flag("--fence-each", timing.fence_each, "Fence after every call, not once a batch")
      ->group("Timing");
}

/// Either whole specs, or the four parts of a single one.
struct ProductArguments {
  std::vector<std::string> specs;
  std::string mode = "N";
  std::string vectors = "1";
  std::string layout = "left";
  std::string block = "1";

  void add_to(CLI::App& app) {
    auto* const whole =
        app.add_option("--product", specs,
                       "MODE[:vectors=K,layout=L,block=B], or with a sparse x "
                       "thin[-reused][:cols=W,per-row=N,chunk=C]; repeat it to time "
                       "several products on each matrix")
            ->type_name("SPEC")
            ->allow_extra_args(false)
            ->group("Product");
    const auto add_part = [&](const char* flag, std::string& part, const char* type,
                              const char* help) {
      app.add_option(flag, part, help)->type_name(type)->excludes(whole)->group("Product");
    };
    add_part("--mode", mode, "N|T", "Multiply by A (the default) or by its transpose");
    add_part("--vectors", vectors, "K", "Columns of x and y");
    add_part("--layout", layout, "left|right", "Layout of x and y; left by default");
    add_part("--block", block, "B", "Make each entry a dense B x B block of a BsrMatrix");
  }

  std::vector<Product> products(const CLI::App& app) const {
    if (specs.empty()) {
      const auto parts = {"--mode", "--vectors", "--layout", "--block"};
      const auto is_given = [&](const char* flag) { return app.count(flag) > 0; };
      if (std::none_of(parts.begin(), parts.end(), is_given)) return {};
      return {
          parse_product(mode + ":vectors=" + vectors + ",layout=" + layout + ",block=" + block)};
    }
    std::vector<Product> distinct;
    for (const std::string& spec : specs) {
      const Product product = parse_product(spec);
      const auto same = [&](const Product& other) { return other.spec() == product.spec(); };
      if (std::none_of(distinct.begin(), distinct.end(), same)) distinct.push_back(product);
    }
    return distinct;
  }
};

/// The overview has no place for a named contender or a thin product, and needs no forced kernel.
void choose_view(Settings& settings) {
  const auto is_thin = [](const Product& product) { return product.thin.has_value(); };
  settings.full = settings.full || settings.names_contenders ||
                  std::any_of(settings.products.begin(), settings.products.end(), is_thin);
  if (settings.names_contenders) return;
  const bool is_recorded = !settings.json_path.empty() || !settings.csv_path.empty();
  if (settings.suite != Suite::patterns || !(settings.full || is_recorded)) {
    settings.keeps_contender = is_level_or_peer;
  }
}

void choose_values(Settings& settings) {
  if (settings.true_size && settings.suite != Suite::values)
    throw UsageError("--true-size needs --suite-name values");
  if (!keeps_own_values(settings.suite)) return;
  if (settings.values == Values::random) {
    throw UsageError(
        "that suite keeps each matrix's own values, so --values random does not go with it");
  }
  settings.values = Values::own;
}

bool same_file(const std::string& a, const std::string& b) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const auto resolved = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path), ignored);
  };
  return !a.empty() && !b.empty() && resolved(a) == resolved(b);
}

/// `rowfold info` takes --json without a file, so `--json my.mtx` is an easy slip.
void check_outputs(const Settings& settings) {
  if (same_file(settings.json_path, settings.csv_path)) {
    throw UsageError("--json and --csv name the same file");
  }
  for (const std::string& output : {settings.json_path, settings.csv_path}) {
    if (has_matrix_suffix(output)) {
      throw UsageError(output + " is a matrix, but --json and --csv name the file to write");
    }
  }
  tools::refuse_other_endings(settings.json_path, ".json");
  tools::refuse_other_endings(settings.csv_path, ".csv");
  for (const std::string& matrix : settings.matrices) {
    for (const std::string& output : {settings.json_path, settings.csv_path, std::string("-")}) {
      tools::refuse_to_overwrite(matrix, output);
    }
  }
}

/// Quoted so that it can be pasted into a shell.
std::string command_line(int argc, const char* const* argv) {
  const std::regex plain("[-A-Za-z0-9_./:=,+]+");
  std::string line = "rowfold-bench";
  for (int i = 1; i < argc; ++i) {
    line += ' ';
    line += std::regex_match(argv[i], plain)
                ? argv[i]
                : "'" + std::regex_replace(argv[i], std::regex("'"), R"('\'')") + "'";
  }
  return line;
}

}  // namespace

std::optional<Settings> parse_arguments(int argc, const char* const* argv) {
  Settings settings;
  ProductArguments product_arguments;
  CLI::App app("Times rowfold beside other libraries, and says which options suit a matrix.",
               "rowfold-bench");
  app.footer(examples + generators::help());
  app.add_option("MATRIX", settings.matrices, "Files, folders of files, or generators");
  auto* const suite = app.add_option("--suite", settings.suite_folder,
                                     "Run a suite, with its real matrices from DIR")
                          ->type_name("DIR");
  add_choice<Suite>(app, "--suite-name", settings.suite,
                    std::array{"patterns", "shapes", "values", "meshes"},
                    "Which suite; patterns by default")
      ->needs(suite);
  app.add_flag("--true-size", settings.true_size,
               "Run only the real matrices of the suite values, not enlarged");
  add_choice<Values>(
      app, "--values", settings.values, std::array{"random", "own"},
      "Draw A's values, or keep its own; by default only options.compress keeps them");
  app.add_flag("--full", settings.full, "Print every kernel and every peer, not the overview");
  app.add_flag("--avx2", settings.only_avx2, "Hold rowfold and MKL to AVX2");
  app.add_flag("--cache", settings.cache, "Keep a binary copy beside each file, for the next run");
  app.add_option("--json", settings.json_path, "Write every sample to FILE")->type_name("FILE");
  app.add_option("--csv", settings.csv_path, "Write the medians to FILE")->type_name("FILE");
  add_filters(app, settings);
  product_arguments.add_to(app);
  add_timing(app, settings.timing);

  try {
    app.parse(argc, argv);
    settings.products = product_arguments.products(app);
  } catch (const CLI::CallForHelp&) {
    std::cout << app.help();
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
  settings.names_contenders = app.count("--contender") > 0;
  if (suite->count() > 0 && app.count("--warm-up-ms") == 0) {
    settings.timing.warm_up_ms = suite_warm_up_ms;
  }
  choose_view(settings);
  if (!settings.full && suite->count() == 0 && app.count("--samples") == 0) {
    settings.timing.settle_seconds = overview_settle_seconds;
  }
  choose_values(settings);
  check_outputs(settings);
  settings.command = command_line(argc, argv);
  return settings;
}

}  // namespace rowfold::bench
