#include <rowfold/detail/core/errors.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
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

using std::to_string;

void fail_misuse(const std::string& cause) {
  throw std::runtime_error("rowfold: " + cause);
}

void fail_offsets(const char* name, std::int64_t row, std::int64_t begin, std::int64_t end,
                  std::int64_t entries) {
  const std::string cause = begin < 0     ? "an offset cannot be negative"
                            : end < begin ? "offsets must never fall"
                                          : name + (" has only " + to_string(entries)) + " entries";
  fail_misuse(name + ("'s row " + to_string(row)) + " runs from offset " + to_string(begin) +
              " to " + to_string(end) + ", but " + cause);
}

void fail_column(const char* name, std::int64_t row, std::int64_t column, std::int64_t cols) {
  fail_misuse("row " + to_string(row) + " has an entry in column " + to_string(column) + ", but " +
              name + " has " + to_string(cols) + " columns");
}

void fail_option(const std::string& cause) {
  throw std::invalid_argument("rowfold: " + cause);
}

void fail_too_large(const std::string& kernel, std::size_t bytes, std::size_t limit) {
  throw std::length_error("rowfold: " + kernel + " needs up to " + to_string(bytes) +
                          " bytes for this matrix, and the limit is " + to_string(limit));
}

void fail_product_too_large(std::int64_t entries, std::uint64_t limit) {
  throw std::length_error("rowfold: the product has " + to_string(entries) +
                          " entries, but the type of its row_map holds at most " +
                          to_string(limit) + "; give A and B wider offsets");
}

OutOfMemory::OutOfMemory(const std::string& label, std::size_t bytes)
    : message_("rowfold: could not allocate " + to_string(bytes) + " bytes for " + label) {}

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
