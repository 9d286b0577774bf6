#include "runner/run.hpp"

#include "device/operands.hpp"
#include "runner/levels.hpp"
#include "runner/output_file.hpp"
#include "runner/overview.hpp"
#include "runner/race.hpp"
#include "runner/records.hpp"
#include "runner/sources.hpp"
#include "runner/table.hpp"
#include "runner/tasks.hpp"
#include "tools/support/program.hpp"

#include <algorithm>
#include <new>
#include <stdexcept>
#include <string>
#include <utility>

namespace rowfold::bench {
namespace {

/// Large enough to leave the nearest caches, and small enough to finish within a minute.
std::vector<std::string> default_matrices(const Machine& machine) {
  constexpr int most_rows = 1'000'000;
  const int rows =
      machine.is_gpu ? most_rows : std::clamp(machine.threads * 25'000, 100'000, most_rows);
  return {"uniform:rows=" + std::to_string(rows), "power-law:rows=" + std::to_string(rows)};
}

/// Finds out before any matrix is loaded whether some product would have no contender.
void require_contenders(const std::vector<Task>& tasks, const Filter& keeps_contender,
                        const std::vector<Library>& libraries) {
  for (const Task& task : tasks) {
    const Operands operands(DeviceMatrix(generators::Matrix()), task.product, task.precision);
    std::string names;
    bool kept = false;
    for (const Library& library : libraries) {
      const Contenders contenders = library.contenders(operands.problem());
      if (contenders.empty() && !library.is_peer()) {
        throw UsageError("this build has no contender for " + task.product.spec() + " in " +
                         name_of(task.precision) +
                         "; blocks need Kokkos Kernels 4.3 or later, and like mixed and complex "
                         "the CMake option ROWFOLD_BENCH_ALL_PRODUCTS");
      }
      for (const auto& contender : contenders) {
        kept = kept || keeps_contender(contender->name());
        names += ' ' + contender->name();
      }
    }
    if (!kept) {
      throw UsageError("--contender matches nothing for " + task.product.spec() + "; there are" +
                       names);
    }
  }
}

void drop_missing_blocks(std::vector<Task>& tasks, const Library& ours, std::ostream& log) {
  const auto is_missing = [&](const Task& task) {
    if (task.product.block == 1) return false;
    const Operands operands(DeviceMatrix(generators::Matrix()), task.product, task.precision);
    if (!ours.contenders(operands.problem()).empty()) return false;
    log << "rowfold-bench: warning: this build has no blocks, so " << task.product.spec()
        << " is left out\n";
    return true;
  };
  tasks.erase(std::remove_if(tasks.begin(), tasks.end(), is_missing), tasks.end());
}

class Run {
 public:
  Run(const Settings& settings, std::vector<Task> tasks, const Machine& machine,
      const std::vector<Library>& libraries, std::ostream& out, std::ostream& log)
      : settings_(settings),
        tasks_(std::move(tasks)),
        machine_(machine),
        libraries_(libraries),
        out_(out),
        log_(log),
        records_(settings, machine, libraries),
        json_(settings.json_path),
        csv_(settings.csv_path) {}

  ExitStatus time_all(const std::vector<Source>& sources) {
    out_ << heading(machine_, libraries_) << (settings_.full ? table_legend : overview_legend)
         << weak_peer_note(machine_, libraries_) << std::flush;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      log_ << '[' << i + 1 << '/' << sources.size() << "] " << sources[i].name << '\n';
      attempt(sources[i], [&] { time_matrix(sources[i]); });
      if (cases_.empty()) continue;
      json_.replace(records_.json());
      csv_.replace(records_.csv());
    }
    if (settings_.full || sources.size() > 1) out_ << summary(cases_, settings_.full) << std::flush;
    if (errors_ == 0) return tools::done;
    log_ << "rowfold-bench: " << errors_ << " error(s); see above\n";
    return tools::bad_input_or_result;
  }

 private:
  template <class Step>
  void attempt(const Source& source, const Step& step) {
    try {
      step();
    } catch (const std::bad_alloc&) {
      report_error(source.name + ": out of memory");
    } catch (const std::length_error& error) {
      report_error(source.name + ": " + error.what());
    } catch (const std::overflow_error& error) {
      report_error(source.name + ": " + error.what());
    } catch (const std::exception& error) {
      report_error(tools::cause_of(error));  // Readers and generators name their input themselves.
    }
  }

  void time_matrix(const Source& source) {
    const DeviceMatrix matrix(source.load());
    records_.add_matrix(source.name, source.group, matrix.statistics());
    for (const Task& task : tasks_) {
      if (task.suits(source.group)) attempt(source, [&] { time_task(source, matrix, task); });
    }
  }

  void time_task(const Source& source, const DeviceMatrix& matrix, const Task& task) {
    const std::vector<Start> starts = starts_for(source, matrix, task);
    record({source.name, source.group, starts.front().operands.problem(),
            race(starts, libraries_, settings_.timing)});
  }

  /// Random values leave nothing to compress, so that level then runs only if it is named.
  std::vector<Start> starts_for(const Source& source, const DeviceMatrix& matrix,
                                const Task& task) {
    const auto with = [&](Values values) {
      return Operands(matrix, task.product, task.precision, values);
    };
    const Filter& keeps = settings_.keeps_contender;
    const Filter only_compressed = [](const std::string& name) {
      return name == compressed_contender;
    };
    const Filter others = [=](const std::string& name) {
      return keeps(name) && !only_compressed(name);
    };
    if (!matrix.has_values_for(task.product)) {
      return {{with(Values::random), settings_.names_contenders ? keeps : others}};
    }
    if (settings_.values == Values::own) return {{with(Values::own), keeps}};

    std::vector<Start> starts{{with(Values::random), others}};
    try {
      if (!task.product.thin) starts.push_back({with(Values::own), only_compressed});
    } catch (const std::overflow_error& error) {
      log_ << "rowfold-bench: warning: " << source.name << ": " << error.what() << ", so "
           << compressed_contender << " is left out\n";
    }
    return starts;
  }

  void record(Case one) {
    out_ << (settings_.full ? table(one, machine_) : overview(one)) << std::flush;
    for (const Result& result : one.results) {
      if (result.outcome != Outcome::wrong && result.outcome != Outcome::failed) continue;
      const std::string message = result.contender + " on " + one.matrix + ": " + result.cause;
      if (result.is_peer) {
        log_ << "rowfold-bench: warning: " << message << '\n';
      } else {
        report_error(message);
      }
    }
    records_.add(one);
    cases_.push_back(std::move(one));
  }

  void report_error(const std::string& message) {
    log_ << "rowfold-bench: " << message << '\n';
    ++errors_;
  }

  const Settings& settings_;
  std::vector<Task> tasks_;
  const Machine& machine_;
  const std::vector<Library>& libraries_;
  std::ostream& out_;
  std::ostream& log_;
  Records records_;
  OutputFile json_;
  OutputFile csv_;
  std::vector<Case> cases_;
  int errors_ = 0;
};

}  // namespace

ExitStatus run(Settings settings, const Machine& machine, const std::vector<Library>& libraries,
               std::ostream& out, std::ostream& log) {
  if (settings.matrices.empty() && settings.suite_folder.empty()) {
    settings.matrices = default_matrices(machine);
  }
  std::vector<Task> tasks = list_tasks(settings);
  // Without blocks, a build can still run the rest of a suite that was asked for whole.
  if (settings.products.empty()) drop_missing_blocks(tasks, libraries.front(), log);
  require_contenders(tasks, settings.keeps_contender, libraries);
  Run whole(settings, std::move(tasks), machine, libraries, out, log);
  const std::vector<Source> sources = list_sources(settings);
  if (sources.empty()) throw UsageError("--matrix and --group leave no matrix to time");
  if (machine.threads > 1 && !machine.threads_bound) {
    log << "rowfold-bench: warning: threads are not bound, so times will vary; set "
           "OMP_PROC_BIND=spread and OMP_PLACES=threads\n";
  }
  return whole.time_all(sources);
}

}  // namespace rowfold::bench
