// A binary copy of a file in another format, kept beside it.
#include <rowfold/detail/io/file_matrix.hpp>

#include "binary_format.hpp"
#include "checksum.hpp"
#include "readers.hpp"
#include "system.hpp"
#include "writers.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <stdexcept>
#include <utility>

namespace rowfold::detail {
namespace {

/// A hash of the whole file, since a write through a memory map may change none of its times.
/// Nothing for a file that is in the binary format already, or that cannot be read.
std::optional<std::uint64_t> stamp_of(const Reading& reading) {
  Checksum stamp;
  stamp.add(reading.argument.data(), reading.argument.size() - reading.path.size());
  std::ifstream file(reading.path, std::ios::binary);
  std::string piece(binary_piece_bytes, '\0');
  for (bool first = true; file; first = false) {
    file.read(piece.data(), binary_piece_bytes);
    if (first && piece.rfind(binary_magic, 0) == 0) return std::nullopt;
    stamp.add(piece.data(), static_cast<std::size_t>(file.gcount()));
  }
  return file.eof() ? std::optional(stamp.value()) : std::nullopt;
}

std::optional<FileMatrix> read_if_current(const std::string& cache, std::uint64_t stamp,
                                          const Progress& progress) {
  // Anyone who can read the source could put its stamp on another matrix.
  struct stat status {};
  if (lstat(cache.c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
      status.st_uid != geteuid()) {
    return std::nullopt;
  }
  try {
    Input input(cache, progress);
    return read_binary(input, stamp);
  } catch (const std::runtime_error&) {
    return std::nullopt;  // stale or damaged, so it is rebuilt
  }
}

}  // namespace

FileMatrix read_file_cached(const std::string& path, const Warn& warn, const Progress& progress) {
  const Reading reading(path);
  std::error_code ignored;
  if (names_a_stream(reading.path) || !std::filesystem::is_regular_file(reading.path, ignored)) {
    FileMatrix matrix = read_file(path, progress);
    warn("no cache is kept of standard input or a pipe");
    return matrix;
  }
  const std::optional<std::uint64_t> stamp = stamp_of(reading);
  if (!stamp) return read_file(path, progress);
  const std::string cache = reading.path + ".rowfold-cache";
  if (auto cached = read_if_current(cache, *stamp, progress)) return std::move(*cached);

  FileMatrix matrix = read_file(path, progress);
  try {
    if (stamp_of(reading) != stamp) fail_file(path, "it changed while it was read");
    Output output(cache, Output::Kind::private_copy);
    write_binary(matrix, output, {}, *stamp);
    output.commit();
  } catch (const std::runtime_error& error) {
    warn(std::string("no cache is kept: ") + error.what());
  }
  return matrix;
}

}  // namespace rowfold::detail
