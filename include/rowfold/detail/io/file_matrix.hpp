// The layer under read_matrix. It needs no Kokkos, and several threads may call it at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace rowfold::detail {

/// What a file's values are. The numbers are part of the binary format.
enum class Field : std::uint8_t { pattern = 0, integer = 1, real = 2, complex = 3 };

constexpr std::size_t doubles_per_entry(Field field) {
  if (field == Field::pattern) return 0;
  return field == Field::complex ? 2 : 1;
}

/// As Matrix Market spells it.
inline const char* field_name(Field field) {
  constexpr std::array names{"pattern", "integer", "real", "complex"};
  return names[static_cast<std::size_t>(field)];
}

struct FileShape {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t nnz = 0;
  Field field = Field::real;
};

/// A whole matrix in CSR form: symmetry expanded, columns ascending, no position twice.
struct FileMatrix {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  Field field = Field::real;
  std::vector<std::int64_t> row_map{0};
  std::vector<std::int32_t> entries;
  /// Empty for a pattern; real and imaginary parts alternate for a complex matrix.
  std::vector<double> values;
  /// The file stored it as a dense array. The binary format does not record this.
  bool from_array = false;

  std::int64_t nnz() const { return static_cast<std::int64_t>(entries.size()); }
  FileShape shape() const { return {rows, cols, nnz(), field}; }
};

/// Takes a FileMatrix piece by piece, so that a binary file lands in its final arrays without a
/// second copy in memory. `start` comes first; then each array, in order, in any number of pieces.
class MatrixSink {
 public:
  virtual ~MatrixSink() = default;
  virtual void start(const FileShape& shape) = 0;
  virtual void append_row_map(const std::int64_t* piece, std::size_t count) = 0;
  virtual void append_entries(const std::int32_t* piece, std::size_t count) = 0;
  /// `count` is in doubles. A piece never splits a complex number.
  virtual void append_values(const double* piece, std::size_t count) = 0;

  /// After `start`: the final array, if it has the file's type. A reader may fill that itself
  /// instead of appending to it.
  virtual std::int32_t* row_map_in_place() { return nullptr; }
  virtual std::int32_t* entries_in_place() { return nullptr; }
  virtual double* values_in_place() { return nullptr; }
};

/// Told now and then what fraction of the work is done; a negative one where that is unknown.
using Progress = std::function<void(double)>;

/// Reads any supported file; "-" is standard input. Throws std::runtime_error.
FileMatrix read_file(const std::string& path, const Progress& progress = {});
void read_file(const std::string& path, MatrixSink& sink);

/// Told of trouble that does not stop the work.
using Warn = std::function<void(const std::string&)>;

/// `read_file` through a binary copy at PATH.rowfold-cache, which is written anew if it is
/// missing, stale or damaged. If it cannot be written, `warn` hears why.
FileMatrix read_file_cached(const std::string& path, const Warn& warn,
                            const Progress& progress = {});

/// Throws the std::runtime_error "PATH: CAUSE".
[[noreturn]] void fail_file(const std::string& path, const std::string& cause);

/// Asks for huge pages under a fresh array. Page faults otherwise cost more than filling it.
void prefer_huge_pages(void* data, std::size_t bytes);

}  // namespace rowfold::detail
