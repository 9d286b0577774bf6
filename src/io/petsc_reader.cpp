// A file is a series of objects, each of which starts with the number of its class. A matrix goes
// on with its rows, columns and entry count, the length of each row, the columns, and the values.
// All numbers are big-endian, and as wide as the PETSc that wrote them was configured to have them.
// The file does not say how wide: the first class number shows it for integers. For scalars, the
// place at which an object ends shows it, unless bare numbers follow, as from PetscRealView.
#include "limits.hpp"
#include "numbers.hpp"
#include "petsc_clues.hpp"
#include "readers.hpp"
#include "triplets.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace rowfold::detail {
namespace {

constexpr std::int64_t first_class = 1211211;
constexpr std::int64_t vector_class = 1211214;
constexpr std::int64_t matrix_class = 1211216;
constexpr std::int64_t index_set_class = 1211218;
constexpr std::int64_t last_class = 1211225;

/// In place of the entry count: only the values follow, row by row.
constexpr std::int64_t dense_format = -1;

bool starts_with_class(std::string_view bytes, std::size_t integer_bytes) {
  if (bytes.size() < integer_bytes) return false;
  std::uint64_t number = 0;
  for (const unsigned char byte : bytes.substr(0, integer_bytes)) number = number << 8 | byte;
  return number >= first_class && number <= last_class;
}

class PetscReader {
 public:
  PetscReader(Input& input, const Reading& reading) : input_(input), reading_(reading) {}

  FileMatrix read() {
    std::optional<FileMatrix> found;
    do {
      const std::int64_t object_class = integer();
      if (object_class == matrix_class) {
        found = matrix();
        break;
      }
      if (object_class == vector_class) {
        FileMatrix column = dense(integer(), 1);
        if (!found) found = std::move(column);
      } else if (object_class == index_set_class) {
        const auto length = check_limit(input_.name(), integer(), "index count", max_entries);
        read_integers(input_, integer_, length, "indices");
      } else {
        fail("the PETSc file has an object other than a vector before any matrix");
      }
    } while (!met_bare_numbers_ && starts_with_class(input_.peek(integer_.bytes), integer_.bytes));
    if (!found) fail("the PETSc file holds no matrix and no vector");
    input_.skip(std::numeric_limits<std::uint64_t>::max());  // to a compressor's checksum
    sort_rows(*found);
    complete_triangle(*found, reading_);
    return std::move(*found);
  }

 private:
  FileMatrix matrix() {
    const std::vector<std::int64_t> sizes = read_integers(input_, integer_, 3, "header");
    return sizes[2] == dense_format ? dense(sizes[0], sizes[1])
                                    : sparse(sizes[0], sizes[1], sizes[2]);
  }

  FileMatrix sparse(std::int64_t rows, std::int64_t cols, std::int64_t declared) {
    check_sizes(input_.name(), rows, cols, declared);
    FileMatrix matrix{rows, cols, Field::real, {0}, {}, {}};
    for (const std::int64_t row_length :
         read_indices(input_, integer_, matrix.rows, max_dimension + 1, "row lengths")) {
      matrix.row_map.push_back(matrix.row_map.back() + row_length);
    }
    const std::int64_t entries = matrix.row_map.back();
    // A count that does not fit in 32 bits is written as the largest that does.
    const bool clipped = declared == std::numeric_limits<std::int32_t>::max() && entries > declared;
    if (entries != declared && !clipped) {
      fail("the file is damaged: it declares " + std::to_string(declared) +
           " entries, and its row lengths add up to " + std::to_string(entries));
    }
    check_limit(input_.name(), entries, "entry count", max_entries);
    matrix.entries = read_indices(input_, integer_, entries, matrix.cols, "column indices");
    matrix.values = first_parts(entries);
    settle_field(matrix);
    return matrix;
  }

  FileMatrix dense(std::int64_t rows, std::int64_t cols) {
    check_limit(input_.name(), rows, "row count", max_dimension);
    check_limit(input_.name(), cols, "column count", max_dimension);
    check_sizes(input_.name(), rows, cols, rows * cols);
    FileMatrix matrix{rows, cols, Field::real, {0}, {}, first_parts(rows * cols), true};
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int32_t col = 0; col < cols; ++col) matrix.entries.push_back(col);
      matrix.row_map.push_back(matrix.nnz());
    }
    settle_field(matrix);
    return matrix;
  }

  /// As many numbers as a real matrix has.
  std::vector<double> first_parts(std::size_t count) {
    const bool open = reading_.precision.empty() && count > 0;
    std::vector<double> parts;
    append_doubles(input_, real_, count / 2, parts);
    if (!open || !object_ends_after(count % 2 * sizeof(float))) {
      append_doubles(input_, real_, count - count / 2, parts);
    }
    if (parts.size() < count && !open) fail_cut_short(input_, "values");
    if (parts.size() < count) {
      ask("the file is cut short: it ends within its values, or is of single precision",
          {"single"});
    }
    if (open && seem_single(parts))
      ask("the values seem to be of single precision", {"single", "double"});
    return parts;
  }

  /// Reads as many numbers again, and keeps them if the matrix is complex.
  void settle_field(FileMatrix& matrix) {
    const std::size_t count = matrix.entries.size();
    if (reading_.field == "real") return;
    if (reading_.field.empty() && (count == 0 || object_ends_after(0))) return;
    if (reading_.precision.empty() && seem_quadruple(matrix.values)) {
      ask("the values seem to be of quadruple precision, which is not read", {"double"});
    }
    const std::uint64_t bytes = append_doubles(input_, real_, count, matrix.values);
    const bool is_complex = !reading_.field.empty() || seems_complex(matrix);
    if (bytes % std::min(real_.bytes, integer_.bytes) != 0 ||
        (is_complex && bytes < count * real_.bytes)) {
      if (!reading_.field.empty()) fail_cut_short(input_, "values");
      ask("the file is cut short: it ends within its values, or they are real", {"real"});
    }
    met_bare_numbers_ = !is_complex;
    matrix.field = is_complex ? Field::complex : Field::real;
    matrix.values.resize(count * doubles_per_entry(matrix.field));
  }

  /// Or else it is real, and bare numbers follow. The thresholds are bits of `orderliness`.
  bool seems_complex(const FileMatrix& matrix) {
    const auto first = matrix.values.begin(), middle = first + matrix.nnz();
    const auto last = matrix.values.end();
    const bool whole = last - middle == matrix.nnz(), ends_here = whole && object_ends_after(0);
    // An integer's bits make a floating-point number that has all but underflowed.
    const double tiny = real_.bytes == sizeof(float) ? 1e-36 : 1e-290;
    const auto is_tiny = [=](double value) { return std::abs(value) < tiny; };
    const auto is_integer = [=](double value) { return is_tiny(value) && value != 0; };
    if ((!ends_here || std::all_of(middle, last, is_tiny)) &&
        std::any_of(middle, last, is_integer) && std::none_of(first, middle, is_integer)) {
      return false;
    }
    const double for_complex = orderliness(matrix, 2) - orderliness(matrix, 1);
    if (ends_here && for_complex > -12) return true;
    if (!ends_here && (for_complex > (whole ? 3 : 6) || for_complex < -3)) return for_complex > 0;
    // A program adds a few numbers, or some for each row. A cut may fall anywhere.
    if (!whole && (last - middle <= 32 || (last - middle) % matrix.rows == 0)) return false;
    ask("the values are ambiguous: real with other numbers after them, or complex",
        {"real", "complex"});
  }

  [[noreturn]] void ask(const std::string& doubt, std::initializer_list<const char*> words) const {
    fail(doubt + reading_.advice(words));
  }

  bool object_ends_after(std::size_t bytes) {
    const std::string ahead = input_.peek(bytes + integer_.bytes);
    if (ahead.size() <= bytes) return ahead.size() == bytes;
    return starts_with_class(std::string_view(ahead).substr(bytes), integer_.bytes);
  }

  std::int64_t integer() { return read_integers(input_, integer_, 1, "header").front(); }

  [[noreturn]] void fail(const std::string& cause) const { fail_file(input_.name(), cause); }

  Input& input_;
  const Reading& reading_;
  Encoding integer_{Encoding::Kind::signed_integer, starts_with_class(input_.peek(4), 4) ? 4U : 8U,
                    true};
  Encoding real_{Encoding::Kind::floating, reading_.precision == "single" ? 4U : 8U, true};
  bool met_bare_numbers_ = false;
};

}  // namespace

bool is_petsc(Input& input) {
  const std::string head = input.peek(8);
  return starts_with_class(head, 4) || starts_with_class(head, 8);
}

FileMatrix read_petsc(Input& input, const Reading& reading) {
  return PetscReader(input, reading).read();
}

}  // namespace rowfold::detail
