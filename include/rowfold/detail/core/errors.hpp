// The errors that plans throw. Compiled in src/engine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <stdexcept>
#include <string>

namespace rowfold::detail {

[[noreturn]] void fail_offsets(const char* name, std::int64_t row, std::int64_t begin,
                               std::int64_t end, std::int64_t entries);
[[noreturn]] void fail_column(const char* name, std::int64_t row, std::int64_t column,
                              std::int64_t cols);
[[noreturn]] void fail_option(const std::string& cause);
[[noreturn]] void fail_misuse(const std::string& cause);
[[noreturn]] void fail_too_large(const std::string& kernel, std::size_t bytes, std::size_t limit);
[[noreturn]] void fail_product_too_large(std::int64_t entries, std::uint64_t limit);

/// What ROWFOLD_CHECK has found changed behind a plan's back.
enum class Stale { pattern, packed_pattern, values, symmetry };
[[noreturn]] void fail_stale(Stale what);
void warn_of_replanning();

/// Whether ROWFOLD_CHECK asks for every planned call to be checked.
bool checks_everything();

class OutOfMemory : public std::bad_alloc {
 public:
  OutOfMemory(const std::string& label, std::size_t bytes);
  const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // Unlike a string, it is copied without throwing.
};

}  // namespace rowfold::detail
