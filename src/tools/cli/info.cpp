// rowfold info
#include "tools/cli/arguments.hpp"
#include "tools/cli/device.hpp"
#include "tools/support/load.hpp"
#include "tools/support/progress.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdio>

namespace rowfold::cli {
namespace {

using detail::Field;

std::string as_json(const std::string& name, Field field, const Analysis& analysis) {
  const detail::Statistics& statistics = analysis.statistics;
  const nlohmann::ordered_json report{{"matrix", name},
                                      {"rows", statistics.rows},
                                      {"cols", statistics.cols},
                                      {"nnz", statistics.nnz},
                                      {"field", field_name(field)},
                                      {"row_mean", statistics.mean()},
                                      {"row_spread", statistics.spread},
                                      {"longest_row", statistics.longest},
                                      {"empty_rows", statistics.empty_rows},
                                      {"locality", statistics.locality},
                                      {"backend", analysis.backend},
                                      {"kernel", analysis.decision.kernel},
                                      {"reason", analysis.decision.reason},
                                      {"extra_bytes", analysis.decision.extra_bytes}};
  // A file's name need not be UTF-8, and JSON must be.
  return report.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

std::string as_text(const std::string& name, Field field, const Analysis& analysis) {
  const detail::Statistics& statistics = analysis.statistics;
  std::string text;
  const auto line = [&](const char* label, const auto& value) {
    text += fmt::format("{:<14}{}\n", label, value);
  };
  line("matrix", name);
  line("shape", fmt::format("{} x {}, {}", statistics.rows, statistics.cols, field_name(field)));
  line("entries", statistics.nnz);
  line("row length", fmt::format("mean {:.2f}, spread {:.2f}, longest {}", statistics.mean(),
                                 statistics.spread, statistics.longest));
  line("empty rows", statistics.empty_rows);
  line("locality", fmt::format("{:.2f}", statistics.locality));
  line("back end", analysis.backend);
  line("kernel", analysis.decision.kernel);
  line("reason", analysis.decision.reason);
  line("extra memory", fmt::format("{} bytes", analysis.decision.extra_bytes));
  return text;
}

}  // namespace

void info(const Arguments& arguments) {
  detail::FileMatrix matrix = tools::load(arguments.matrix, arguments.cache);
  const Field field = matrix.field;
  tools::widen(matrix, std::max(field, Field::real));
  const Analysis analysis = analyse_on_device(matrix, arguments);
  std::fputs((arguments.json ? as_json : as_text)(arguments.matrix, field, analysis).c_str(),
             stdout);
}

}  // namespace rowfold::cli
