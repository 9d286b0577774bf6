#include "tools/support/progress.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdio>

namespace rowfold::tools {

ProgressLine::ProgressLine(const char* activity, const std::string& file, int stream) {
  if (isatty(STDERR_FILENO) == 0 || (file == "-" && isatty(stream) != 0)) return;
  drawer_ = std::async([this, activity, finished = finished_.get_future()] {
    using std::chrono::milliseconds;
    constexpr const char* erase = "\r\x1B[K";
    const auto start = std::chrono::steady_clock::now();
    if (finished.wait_for(milliseconds(500)) == std::future_status::ready) return;
    do {
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
      std::fprintf(stderr, "%s%s, %.1f s", erase, activity, elapsed.count());
      if (fraction_ >= 0) std::fprintf(stderr, ", %.0f%%", 100 * fraction_);
    } while (finished.wait_for(milliseconds(100)) != std::future_status::ready);
    std::fputs(erase, stderr);
  });
}

}  // namespace rowfold::tools
