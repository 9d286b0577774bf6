// The results as programs read them. docs/benchmark.md lists the fields.
#pragma once

#include "device/machine.hpp"
#include "runner/contender.hpp"
#include "runner/results.hpp"
#include "runner/settings.hpp"

#include <rowfold/detail/matrix/statistics.hpp>

#include <string>
#include <vector>

namespace rowfold::bench {

/// Defined in a file that the build writes.
const char* commit();

/// As a cell that stays text.
std::string csv_text(const std::string& given);

/// The text of the JSON and CSV files, grown a case at a time.
class Records {
 public:
  Records(const Settings& settings, const Machine& machine, const std::vector<Library>& libraries);

  void add_matrix(const std::string& name, const std::string& group,
                  const detail::Statistics& statistics);
  void add(const Case& one);

  std::string json() const;
  const std::string& csv() const { return csv_; }

 private:
  std::string preamble_;
  int lanes_;
  std::string matrices_;
  std::string results_;
  std::string skipped_;
  std::string csv_;
};

}  // namespace rowfold::bench
