#include "runner/records.hpp"

#include "runner/selector_inputs.hpp"
#include "selector/tuning.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>
#include <cstdint>
#include <optional>

namespace rowfold::bench {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array csv_columns{
    "matrix",           "group",       "rows",         "cols",    "nnz",   "scalar",   "mode",
    "vectors",          "contender",   "ok",           "time_us", "gbps",  "setup_us", "refresh_us",
    "break_even_calls", "extra_bytes", "matrix_bytes", "kernel",  "values"};

/// A file's name need not be UTF-8.
std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// More digits would only record noise.
double four_digits(double value) {
  return std::stod(fmt::format("{:.3e}", value));
}

Json identify(const Case& one, const Result& result) {
  const Problem& problem = one.problem;
  return {{"matrix", one.matrix},
          {"group", one.group},
          {"rows", problem.rows},
          {"cols", problem.cols},
          {"nnz", problem.nnz},
          {"scalar", name_of(problem.precision)},
          {"mode", problem.product.label()},
          {"vectors", problem.product.vectors},
          {"values", result.own_values ? "own" : "random"},
          {"contender", result.contender}};
}

Json describe(const Case& one, const Result& result) {
  Json record = identify(one, result);
  record["ok"] = result.timed();
  record["setup_us"] = four_digits(result.setup_us);
  if (result.refresh_us) record["refresh_us"] = four_digits(*result.refresh_us);
  if (result.timed() && result.setup_us > 0 && one.find("one-shot") != nullptr) {
    const auto calls = one.break_even_calls(result);
    record["break_even_calls"] = calls ? Json(static_cast<std::int64_t>(*calls)) : Json();
  }
  record["extra_bytes"] = result.choice.extra_bytes ? Json(*result.choice.extra_bytes) : Json();
  record["matrix_bytes"] = one.problem.matrix_bytes();
  if (!result.choice.kernel.empty()) record["kernel"] = result.choice.kernel;
  if (!result.choice.kernel.empty()) record["strategy"] = result.choice.strategy;
  if (!result.choice.reason.empty()) record["reason"] = result.choice.reason;
  record["samples_us"] = Json::array();
  for (const double sample : result.samples_us) record["samples_us"].push_back(four_digits(sample));
  return record;
}

template <class Inputs>
Json with_fields(Json record, const Inputs& inputs) {
  for_each_field(inputs, [&](const char* name, const auto& value) { record[name] = value; });
  return record;
}

std::string csv_cell(const Json& value) {
  if (value.is_string()) return csv_text(value.get<std::string>());
  return value.is_null() ? "" : dump(value);
}

template <class Cell>
std::string csv_line(const Cell& cell) {
  std::string line;
  for (const char* column : csv_columns) line += cell(column) + ',';
  line.back() = '\n';
  return line;
}

void append_line(std::string& list, const Json& record) {
  list += list.empty() ? "\n" : ",\n";
  list += dump(record);
}

}  // namespace

std::string csv_text(const std::string& given) {
  auto text = Json::parse(dump(given)).get<std::string>();
  // A spreadsheet would run such a name as a formula.
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

Records::Records(const Settings& settings, const Machine& machine,
                 const std::vector<Library>& libraries)
    : lanes_(machine.selector_device.lanes),
      csv_(csv_line([](const char* column) { return std::string(column); })) {
  Json versions = {{"kokkos", machine.kokkos_version}, {"compiler", machine.compiler}};
  for (const Library& library : libraries) versions[library.name] = library.version;
  Json run = {{"format", results_format},
              {"device", machine.device},
              {"backend", machine.backend},
              {"versions", versions},
              {"commit", commit()},
              {"command", settings.command},
              {"bandwidth_gbps", four_digits(machine.bandwidth_gbps)},
              {"bandwidth_kind", machine.bandwidth_kind()},
              {"fence_each", settings.timing.fence_each}};
  if (!machine.is_gpu) {
    run["threads"] = machine.threads;
    run["threads_bound"] = machine.threads_bound;
    run["only_avx2"] = settings.only_avx2;
  }
  const detail::Device& device = machine.selector_device;
  run["selector_device"] = with_fields({{"kind", name_of(device.kind)}}, device);
  for (const auto& item : run.items()) {
    preamble_ += fmt::format("\"{}\": {},\n", item.key(), dump(item.value()));
  }
}

void Records::add_matrix(const std::string& name, const std::string& group,
                         const detail::Statistics& statistics) {
  append_line(matrices_,
              with_fields({{"matrix", name}, {"group", group}, {"lanes", lanes_}}, statistics));
}

void Records::add(const Case& one) {
  for (const Result& result : one.results) {
    if (result.outcome == Outcome::declined || result.outcome == Outcome::failed) {
      Json record = identify(one, result);
      record["cause"] = result.cause;
      append_line(skipped_, record);
      continue;
    }
    Json record = describe(one, result);
    append_line(results_, record);
    if (result.timed()) {
      record["time_us"] = four_digits(result.time_us());
      record["gbps"] = four_digits(one.gbps(result));
    }
    csv_ += csv_line([&](const char* column) { return csv_cell(record[column]); });
  }
}

std::string Records::json() const {
  return "{\n" + preamble_ + "\"matrices\": [" + matrices_ + "\n],\n\"results\": [" + results_ +
         "\n],\n\"skipped\": [" + skipped_ + "\n]\n}\n";
}

}  // namespace rowfold::bench
