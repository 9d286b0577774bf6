// The way in from read_matrix and the programs. A format is told by content, and never by name.
#include <rowfold/detail/io/file_matrix.hpp>

#include "binary_format.hpp"
#include "readers.hpp"
#include "text.hpp"

#include <algorithm>
#include <stdexcept>

namespace rowfold::detail {
namespace {

// Text goes to the Matrix Market reader, which can say more about what is wrong with it.
bool may_be_text(Input& input) {
  const std::string head = input.peek(256);
  const auto is_control = [](unsigned char c) { return c < '\t' || (c > '\r' && c < ' '); };
  return lower_case(head).find("%matrixmarket") != std::string::npos || is_wide_text(head) ||
         std::none_of(head.begin(), head.end(), is_control);
}

bool is_own_format(Input& input, const Reading& reading) {
  return reading.argument == reading.path && !input.is_zip_of_arrays() &&
         input.starts_with(binary_magic);
}

FileMatrix read_foreign(Input& input, const Reading& reading) {
  try {
    if (!input.is_zip_of_arrays() && is_petsc(input)) return read_petsc(input, reading);
    if (reading.argument != reading.path) {
      fail_file(reading.argument, "only a PETSc file takes a word before its name");
    }
    if (input.is_zip_of_arrays()) return read_npz(input);
    if (may_be_text(input)) return read_market(input);
    fail_file(input.name(), std::string("unknown format; ") + known_formats);
  } catch (const std::runtime_error&) {
    // The true cause may be a damaged archive, or a member that a later one corrects. Both show
    // only at the member's end, which is worth a moment's search.
    if (input.is_in_archive()) input.skip(std::uint64_t{16} << 20);
    throw;
  }
}

}  // namespace

FileMatrix read_file(const std::string& path, const Progress& progress) {
  const Reading reading(path);
  Input input(reading.path, progress);
  return is_own_format(input, reading) ? read_binary(input) : read_foreign(input, reading);
}

void read_file(const std::string& path, MatrixSink& sink) {
  const Reading reading(path);
  Input input(reading.path);
  const bool own = is_own_format(input, reading);
  // A sink allocates at the start, so it must not hear of sizes that no bytes have backed yet.
  if (own && input.size()) return read_binary(input, sink);
  const FileMatrix matrix = own ? read_binary(input) : read_foreign(input, reading);
  sink.start(matrix.shape());
  sink.append_row_map(matrix.row_map.data(), matrix.row_map.size());
  sink.append_entries(matrix.entries.data(), matrix.entries.size());
  sink.append_values(matrix.values.data(), matrix.values.size());
}

void fail_file(const std::string& path, const std::string& cause) {
  throw std::runtime_error((path == "-" ? "standard input" : path) + ": " + cause);
}

}  // namespace rowfold::detail
