// A line on the terminal that says what is taking so long.
#pragma once

#include <rowfold/detail/io/file_matrix.hpp>

#include <atomic>
#include <future>
#include <string>

namespace rowfold::tools {

/// Appears on standard error, if that is a terminal, once the work has taken half a second, and is
/// erased at the end. A thread draws it, so that work which reports nothing still shows its time.
class ProgressLine {
 public:
  /// Stays away if the work reads or writes the terminal, as `file` "-" on that standard `stream`.
  explicit ProgressLine(const char* activity, const std::string& file = "", int stream = 0);
  ~ProgressLine() { finished_.set_value(); }

  detail::Progress callback() {
    return [this](double fraction) { fraction_ = fraction; };
  }

 private:
  std::atomic<double> fraction_{-1};
  std::promise<void> finished_;
  std::future<void> drawer_;  // last, so that the others outlive the wait for it
};

}  // namespace rowfold::tools
