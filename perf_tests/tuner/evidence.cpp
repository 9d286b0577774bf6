#include "tuner/evidence.hpp"

#include "runner/median.hpp"
#include "runner/selector_inputs.hpp"
#include "selector/tuning.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <optional>
#include <stdexcept>
#include <system_error>
#include <tuple>
#include <type_traits>
#include <utility>

namespace rowfold::tuner {
namespace {

using Json = nlohmann::json;

[[noreturn]] void fail(const std::string& cause) {
  throw std::runtime_error(cause);
}

template <class Inputs>
Inputs read_fields(const Json& record) {
  Inputs inputs;
  bench::for_each_field(inputs, [&](const char* name, auto& member) {
    using Number = std::decay_t<decltype(member)>;
    if (name == std::string("adjacent") && !record.contains(name)) return;  // In older files.
    if constexpr (std::is_same_v<Number, bool>) {
      member = record.at(name).get<bool>();
    } else {
      const auto value = record.at(name).get<double>();
      const double most = sizeof(Number) == sizeof(int) ? 1e5 : 1e12;
      if (value < 0 || value > most)
        fail(std::string(name) + " cannot be " + record.at(name).dump());
      member = static_cast<Number>(value);
    }
  });
  return inputs;
}

detail::Device read_device(const Json& record) {
  auto device = read_fields<detail::Device>(record);
  if (device.lanes == 0 || device.processors == 0) fail("its device has no lanes or processors");
  for (const detail::DeviceKind kind : detail::device_kinds) {
    device.kind = kind;
    if (record.at("kind").get<std::string>() == name_of(kind)) return device;
  }
  fail("there is no kind of device " + record.at("kind").dump());
}

struct MatrixName {
  std::string group, matrix;

  explicit MatrixName(const Json& record)
      : group(record.at("group").get<std::string>()),
        matrix(record.at("matrix").get<std::string>()) {}

  std::string title() const { return group == "enlarged" ? matrix + ", enlarged" : matrix; }
  std::string family() const { return matrix.substr(0, matrix.find(':')); }
  bool operator<(const MatrixName& other) const {
    return std::tie(group, matrix) < std::tie(other.group, other.matrix);
  }
};

struct Survey {
  int lanes;
  detail::Statistics statistics;
};

struct Timing {
  std::string method;
  bool packs;
  double time_us;
};

/// rowfold's contenders on one matrix and scalar type.
struct Race {
  double rows = 0, cols = 0, nnz = 0;
  std::map<std::string, Timing> timings;
};

double median_time(const Json& record) {
  const auto samples = record.at("samples_us").get<std::vector<double>>();
  if (samples.empty() || *std::min_element(samples.begin(), samples.end()) <= 0) {
    fail("a result has no samples, or one of no time");
  }
  return bench::median(samples);
}

/// Segments and dense loops both keep memory, so only a result's reason tells them apart.
Loop loop_of(const Json& record) {
  const std::string reason = record.value("reason", "");
  for (const char* start : {"the columns come in dense runs", "the rows repeat in groups"}) {
    if (reason.rfind(start, 0) == 0) return Loop::dense;
  }
  return record.at("extra_bytes") != 0 ? Loop::segments : Loop::plain;
}

int number_of(const std::string& name, std::map<std::string, int>& numbers) {
  return numbers.emplace(name, static_cast<int>(numbers.size())).first->second;
}

class Collection {
 public:
  /// A file may hold any of the device, the matrices and the results.
  void add(const Json& run) {
    if (!run.contains("results") && !run.contains("matrices") && !run.contains("selector_device")) {
      fail("not a results file of rowfold-bench");
    }
    if (run.value("format", 1) != bench::results_format) {
      fail("its format is " + run.at("format").dump() + ", which needs a newer rowfold");
    }
    for (const char* field : {"device", "backend", "threads", "selector_device"}) {
      if (!run.contains(field)) continue;
      if (machine_.contains(field) && machine_.at(field) != run.at(field)) {
        fail(std::string("its ") + field + " is " + run.at(field).dump() + ", and another file's " +
             machine_.at(field).dump() + "; fit one device at a time");
      }
      machine_[field] = run.at(field);
    }
    if (run.contains("device")) device_name_ = run.at("device").dump();
    if (run.contains("selector_device")) device_ = read_device(run.at("selector_device"));
    for (const Json& record : run.value("matrices", Json::array())) {
      surveys_[MatrixName(record)] = {record.at("lanes").get<int>(),
                                      read_fields<detail::Statistics>(record)};
    }
    for (const Json& record : run.value("results", Json::array())) add_result(record);
  }

  Evidence evidence() const {
    if (!device_) fail("no file has a selector_device; run the benchmark again");
    std::map<std::string, int> groups, families;
    std::vector<Trial> trials;
    for (const auto& [key, race] : races_) {
      const auto& [name, scalar] = key;
      for (int plan = 0; plan < static_cast<int>(plans.size()); ++plan) {
        Trial trial;
        trial.times_us = times_open_to(plan, race);
        if (trial.times_us.empty()) continue;
        trial.title = name.title() + ", " + scalar;
        trial.plan = plan;
        trial.group = number_of(name.group, groups);
        trial.family = number_of(name.family(), families);
        trial.problem = {statistics_of(name, race), *device_, scalar == "float" ? 4 : 8};
        trial.problem.use = {false, 1, false, trial.problem.scalar_bytes, true};
        const auto ran = race.timings.find(plans[plan]);
        if (ran != race.timings.end()) trial.recorded = ran->second.method;
        trials.push_back(std::move(trial));
      }
    }
    if (std::none_of(trials.begin(), trials.end(), [](const Trial& t) { return t.contested(); })) {
      fail("no matrix has the times of two kernels, in mode N with one vector");
    }
    return {device_name_, *device_, static_cast<int>(groups.size()),
            static_cast<int>(families.size()), trials};
  }

 private:
  void add_result(const Json& record) {
    const auto contender = record.at("contender").get<std::string>();
    if (contender != "one-shot" && !record.contains("kernel")) return;
    if (contender == "handle" || contender == "plan-compressed")
      return;  // Other kernels serve them.
    const MatrixName name(record);
    if (!record.at("ok").get<bool>()) fail(contender + " was wrong on " + name.title());
    if (record.at("mode") != "N" || record.at("vectors") != 1 || record.at("nnz") == 0) return;

    // The call without a plan matters on a CPU, where it times row-blocks' plain loop.
    const std::string kernel = record.value("kernel", "row-blocks");
    Race& race = races_[{name, record.at("scalar").get<std::string>()}];
    record.at("rows").get_to(race.rows);
    record.at("cols").get_to(race.cols);
    record.at("nnz").get_to(race.nnz);
    race.timings[contender] = {method_of(kernel, loop_of(record)), record.contains("refresh_us"),
                               median_time(record)};
  }

  /// The least of a method's times would favour those that ran most often, so one contender speaks
  /// for each. In the order of their names, a named kernel comes first and plan-packed last.
  std::map<std::string, double> times_open_to(int plan, const Race& race) const {
    std::map<std::string, double> times;
    for (const auto& [contender, timing] : race.timings) {
      if ((contender == "one-shot" && device_->gpu()) || (timing.packs && plan == 0)) continue;
      times.emplace(timing.method, timing.time_us);
    }
    return times;
  }

  detail::Statistics statistics_of(const MatrixName& name, const Race& race) const {
    const auto found = surveys_.find(name);
    if (found == surveys_.end()) fail("no file has the statistics of " + name.title());
    const auto& [lanes, rows] = found->second;
    const auto same = [](double timed, std::int64_t surveyed) {
      return timed > 0 && timed == static_cast<double>(surveyed);
    };
    if (!same(race.rows, rows.rows) || !same(race.cols, rows.cols) || !same(race.nnz, rows.nnz) ||
        lanes != device_->lanes) {
      fail("the statistics of " + name.title() + " are for another size or number of lanes");
    }
    return rows;
  }

  Json machine_ = Json::object();
  std::string device_name_;
  std::optional<detail::Device> device_;
  std::map<MatrixName, Survey> surveys_;
  std::map<std::pair<MatrixName, std::string>, Race> races_;
};

}  // namespace

std::string method_of(const std::string& kernel, Loop loop) {
  if (kernel != "row-blocks" || loop == Loop::plain) return kernel;
  return kernel + (loop == Loop::dense ? " by dense rows" : " by segments");
}

Evidence read_evidence(const std::vector<std::string>& paths) {
  Collection collection;
  for (const std::string& path : paths) {
    try {
      std::ifstream file(path, std::ios::binary);
      if (!file) fail(std::generic_category().message(errno));
      collection.add(Json::parse(file));
    } catch (const Json::exception& error) {
      fail(path + ": not a results file of rowfold-bench (" + error.what() + ")");
    } catch (const std::runtime_error& error) {
      fail(path + ": " + error.what());
    }
  }
  return collection.evidence();
}

}  // namespace rowfold::tuner
