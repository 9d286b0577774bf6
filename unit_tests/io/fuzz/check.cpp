#include "check.hpp"

#include <rowfold/detail/io/file_matrix.hpp>

#include "io/limits.hpp"
#include "io/writers.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace rowfold::fuzz {
namespace {

using detail::FileMatrix;

void demand(bool condition, const char* promise) {
  if (condition) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

// A file in memory, since a disk would slow the search a hundredfold.
template <class Write>
std::string scratch_file(Write write) {
  static const int descriptor = memfd_create("fuzz", 0);
  demand(ftruncate(descriptor, 0) == 0, "the scratch file can be emptied");
  std::string path = "/proc/self/fd/" + std::to_string(descriptor);
  detail::Output output(path);
  write(output);
  return path;
}

void check_form(const FileMatrix& matrix) {
  const auto& offsets = matrix.row_map;
  demand(static_cast<std::int64_t>(offsets.size()) == matrix.rows + 1 && offsets.front() == 0 &&
             offsets.back() == matrix.nnz() && std::is_sorted(offsets.begin(), offsets.end()),
         "offsets rise from 0 to the entry count");
  demand(matrix.values.size() == matrix.entries.size() * doubles_per_entry(matrix.field),
         "each entry has its value");
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    std::int32_t previous = -1;
    for (std::int64_t at = offsets[row]; at < offsets[row + 1]; ++at) {
      demand(previous < matrix.entries[at] && matrix.entries[at] < matrix.cols,
             "columns ascend and are in range");
      previous = matrix.entries[at];
    }
  }
}

bool same(const FileMatrix& a, const FileMatrix& b) {
  const auto same_value = [](double x, double y) {
    return x == y || (std::isnan(x) && std::isnan(y));
  };
  return a.cols == b.cols && a.row_map == b.row_map && a.entries == b.entries &&
         std::equal(a.values.begin(), a.values.end(), b.values.begin(), b.values.end(), same_value);
}

}  // namespace

void check_reader(const std::string& bytes) {
  using detail::Output;
  using detail::read_file;
  const auto path = scratch_file([&](Output& file) { file.write(bytes.data(), bytes.size()); });
  FileMatrix matrix;
  try {
    matrix = read_file(path);
  } catch (const std::runtime_error& error) {
    demand(std::string(error.what()).rfind(path, 0) == 0, "a refusal names the file");
    return;
  }
  check_form(matrix);
  demand(same(matrix, read_file(scratch_file([&](Output& file) { write_binary(matrix, file); }))),
         "the binary form reads back");
  // Summing repeats can leave fewer entries than the limit on empty rows asks for.
  if (matrix.rows > detail::max_rows_beyond_entries) return;
  demand(same(matrix, read_file(scratch_file([&](Output& file) { write_market(matrix, file); }))),
         "the text form reads back");
}

}  // namespace rowfold::fuzz
