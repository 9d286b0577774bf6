// What rowfold says when a matrix has changed behind a plan's back.
#include <rowfold/detail/core/errors.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace rowfold::detail {
namespace {

const char* describe(Stale what) {
  switch (what) {
    case Stale::pattern:
      return "A's pattern has changed since it was planned, so the plan is stale; make a new plan, "
             "or use a handle";
    case Stale::packed_pattern:
      return "A's pattern has changed since it was packed, so the plan is stale; call "
             "refresh_values";
    case Stale::values:
      return "A's values have changed since they were packed, so the plan is stale; call "
             "refresh_values";
    case Stale::symmetry:
      break;
  }
  return "options.symmetric is set, but A is not equal to its transpose";
}

}  // namespace

void fail_stale(Stale what) {
  fail_misuse(describe(what));
}

void warn_of_replanning() {
  static std::atomic<bool> said{false};
  if (!checks_everything() || said.exchange(true)) return;
  std::fputs(
      "rowfold: a handle keeps planning again, because it is passed different matrices in "
      "turn; give each matrix a handle of its own\n",
      stderr);
}

bool checks_everything() {
  const char* setting = std::getenv("ROWFOLD_CHECK");
  return setting != nullptr && *setting != '\0' && std::string_view(setting) != "0";
}

}  // namespace rowfold::detail
