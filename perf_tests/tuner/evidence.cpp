#include "tuner/evidence.hpp"

#include "runner/median.hpp"
#include "runner/selector_inputs.hpp"
#include "selector/tuning.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <stdexcept>
#include <system_error>

namespace rowfold::tuner {
namespace {

using Json = nlohmann::json;

/// The start of the name of a contender that runs one kernel.
const std::string named = "kernel/";

/// The bytes of one of A's values, and of one of y's.
const std::map<std::string, std::pair<int, int>> scalars{
    {"float", {4, 4}}, {"double", {8, 8}}, {"mixed", {4, 8}}, {"complex", {16, 16}}};

[[noreturn]] void fail(const std::string& cause) {
  throw std::runtime_error(cause);
}

template <class Inputs>
Inputs read_fields(const Json& record) {
  Inputs inputs;
  bench::for_each_field(inputs, [&](const std::string& name, auto& member) {
    if (name == "adjacent" && !record.contains(name)) return;  // In older files.
    const Json& value = record.at(name);
    const double most = sizeof(member) == sizeof(int) ? 1e5 : 1e12;
    if (value.is_number() && (value < 0 || value > most)) fail(name + " cannot be " + value.dump());
    value.get_to(member);
  });
  return inputs;
}

detail::Device read_device(const Json& record) {
  auto device = read_fields<detail::Device>(record);
  if (device.lanes == 0 || device.processors == 0) fail("its device has no lanes or processors");
  for (const detail::DeviceKind kind : detail::device_kinds) {
    device.kind = kind;
    if (record.at("kind") == name_of(kind)) return device;
  }
  fail("there is no kind of device " + record.at("kind").dump());
}

/// Older results name no strategy, so the selector is asked which one that contender gets.
Method method_of(const Json& result, const detail::Problem& problem) {
  const auto contender = result.at("contender").get<std::string>();
  if (contender == "one-shot") return {detail::PlainRows::traits.name, ""};
  const auto kernel = result.at("kernel").get<std::string>();
  if (result.contains("strategy")) return {kernel, result.at("strategy").get<std::string>()};
  const Method chosen = choose(problem, contender);
  if (kernel != detail::PlainRows::traits.name) {
    return chosen.first == kernel ? chosen : Method(kernel, "");
  }
  // The rules have changed since, but only the plain loop keeps no memory.
  if (result.at("extra_bytes") == 0) return {kernel, ""};
  const char* const dense = detail::DenseRows::traits.strategy;
  return {kernel, chosen.second == dense ? dense : detail::SegmentedRows::traits.strategy};
}

double time_of(const Json& result) {
  const auto samples = result.at("samples_us").get<std::vector<double>>();
  if (samples.empty() || *std::min_element(samples.begin(), samples.end()) <= 0) {
    fail("a result has no samples, or one of no time");
  }
  return bench::median(samples);
}

/// rowfold's contenders on one matrix and scalar type.
struct Race {
  struct Timing {
    Method method;
    bool packs;
    double time_us;
  };

  std::string family;
  detail::Problem problem;
  std::map<std::string, Timing> by_contender;
};

detail::Problem problem_of(const Json& result, const Json& matrices, const detail::Device& device) {
  const auto is_its = [&](const Json& matrix) {
    const auto same = [&](const char* field) { return matrix.at(field) == result.at(field); };
    return same("matrix") && same("group") && same("rows") && same("cols") && same("nnz") &&
           matrix.at("lanes") == device.lanes;
  };
  const auto matrix = std::find_if(matrices.begin(), matrices.end(), is_its);
  if (matrix == matrices.end()) {
    fail("it has no statistics of " + result.at("matrix").dump() + " for its size and lanes");
  }
  const auto bytes = scalars.find(result.at("scalar").get<std::string>());
  if (bytes == scalars.end()) fail("there is no scalar type " + result.at("scalar").dump());
  detail::Problem problem{read_fields<detail::Statistics>(*matrix), device, bytes->second.first};
  problem.use = {false, 1, false, bytes->second.second, true};
  return problem;
}

void add_races(const Json& run, std::map<std::string, Race>& races) {
  const detail::Device device = read_device(run.at("selector_device"));
  for (const Json& result : run.at("results")) {
    const auto contender = result.at("contender").get<std::string>();
    // On a CPU, the call without a handle times the plain loop of row-blocks.
    const bool counts = contender == plans[0] || contender == plans[1] ||
                        contender.rfind(named, 0) == 0 ||
                        (contender == "one-shot" && !device.gpu());
    if (!counts) continue;
    const auto matrix = result.at("matrix").get<std::string>();
    if (!result.at("ok").get<bool>()) fail(contender + " was wrong on " + matrix);
    if (result.at("mode") != "N" || result.at("vectors") != 1 || result.at("nnz") == 0) continue;

    const char* form = result.at("group") == "enlarged" ? ", enlarged, " : ", ";
    Race& race = races[matrix + form + result.at("scalar").get<std::string>()];
    race.family = matrix.substr(0, matrix.find(':'));
    race.problem = problem_of(result, run.at("matrices"), device);
    race.by_contender[contender] = {method_of(result, race.problem), result.contains("refresh_us"),
                                    time_of(result)};
  }
}

/// `first` is the first of the files.
void check_run(const Json& run, const Json& first) {
  if (!run.contains("results")) fail("not a results file of rowfold-bench");
  if (run.value("format", 1) != bench::results_format) {
    fail("its format is " + run.at("format").dump() + ", which needs a newer rowfold");
  }
  if (!run.contains("selector_device")) fail("it has no selector_device; run the benchmark again");
  for (const char* field : {"device", "backend", "threads", "selector_device"}) {
    const Json own = run.value(field, Json()), other = first.value(field, Json());
    if (own == other) continue;
    fail(std::string("its ") + field + " is " + own.dump() + ", and another file's " +
         other.dump() + "; fit one device at a time");
  }
}

}  // namespace

Method choose(const detail::Problem& problem, const std::string& contender) {
  Options options = contender == plans[0] ? Options() : bench::packed_options();
  if (contender.rfind(named, 0) == 0) options.kernel = contender.substr(named.size());
  const detail::KernelTraits traits = traits_of(first_choice(problem, options));
  return {traits.name, traits.strategy};
}

Evidence read_evidence(const std::vector<std::string>& paths) {
  Json first;
  std::map<std::string, Race> races;
  for (const std::string& path : paths) {
    try {
      std::ifstream file(path, std::ios::binary);
      if (!file) fail(std::generic_category().message(errno));
      const Json run = Json::parse(file);
      if (first.is_null()) first = run;
      check_run(run, first);
      add_races(run, races);
    } catch (const Json::exception& error) {
      fail(path + ": not a results file of rowfold-bench (" + error.what() + ")");
    } catch (const std::exception& error) {
      fail(path + ": " + error.what());
    }
  }

  std::vector<Trial> trials;
  for (const auto& [title, race] : races) {
    for (const std::string plan : plans) {
      Trial trial{plan, title, race.family, race.problem, {}};
      // The least of a method's times would favour those that ran most often, so the first
      // contender by name speaks for each.
      for (const auto& [contender, timing] : race.by_contender) {
        if (!timing.packs || plan == plans[1])
          trial.times_us.emplace(timing.method, timing.time_us);
      }
      if (trial.times_us.size() > 1) trials.push_back(trial);
    }
  }
  if (trials.empty()) fail("no matrix has the times of two kernels, in mode N with one vector");
  return {first["device"].dump(), trials};
}

}  // namespace rowfold::tuner
