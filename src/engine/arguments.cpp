#include <rowfold/detail/core/arguments.hpp>
#include <rowfold/detail/core/errors.hpp>

#include <algorithm>
#include <cstdint>
#include <string>

namespace rowfold::detail {
namespace {

using std::to_string;

std::string size_of(std::int64_t rows, std::int64_t cols) {
  return to_string(rows) + " x " + to_string(cols);
}

/// Evenly spaced elements, by address.
struct Column {
  std::int64_t start, stride, count, bytes;

  std::int64_t end() const { return start + (count - 1) * stride + bytes; }
};

Column column_of(const Footprint& view, std::int64_t column) {
  const auto address = static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(view.data));
  return {address + column * view.column_stride, view.row_stride, view.rows, view.element_bytes};
}

/// Whether any element of `column` touches the bytes from `start` on.
bool touches(const Column& column, std::int64_t start, std::int64_t bytes) {
  if (start >= column.end() || start + bytes <= column.start) return false;
  if (column.stride == 0) return true;
  const std::int64_t last_before_end = (start + bytes - 1 - column.start) / column.stride;
  return column.start + last_before_end * column.stride + column.bytes > start;
}

bool overlap(const Column& a, const Column& b) {
  if (a.end() <= b.start || b.end() <= a.start) return false;
  if (a.stride == b.stride) {  // Then one that starts among the other's elements decides.
    return touches(a, b.start, b.bytes) || touches(b, a.start, a.bytes);
  }
  for (std::int64_t i = 0; i < b.count; ++i) {
    if (touches(a, b.start + i * b.stride, b.bytes)) return true;
  }
  return false;
}

bool overlap(const Footprint& x, const Footprint& y) {
  if (x.rows == 0 || y.rows == 0 || x.columns == 0 || y.columns == 0) return false;
  if (column_of(x, x.columns - 1).end() <= column_of(y, 0).start) return false;
  if (column_of(y, y.columns - 1).end() <= column_of(x, 0).start) return false;
  for (std::int64_t i = 0; i < x.columns; ++i) {
    for (std::int64_t j = 0; j < y.columns; ++j) {
      if (overlap(column_of(x, i), column_of(y, j))) return true;
    }
  }
  return false;
}

void check_rows(const char* name, const Footprint& vector, std::int64_t needed, Mode mode,
                std::int64_t rows, std::int64_t cols) {
  if (vector.rows != needed) {
    fail_misuse(std::string(name) + " has " + to_string(vector.rows) + " rows, but " +
                (mode.transposed ? "the transpose of a " : "a ") + size_of(rows, cols) +
                " matrix needs " + to_string(needed));
  }
  if (vector.row_stride > INT32_MAX) {
    fail_misuse(std::string("the rows of ") + name + " lie " + to_string(vector.row_stride) +
                " bytes apart, and the limit is " + to_string(INT32_MAX));
  }
}

void check_columns(const Footprint& x, const char* name, const Footprint& vector) {
  if (x.columns == vector.columns) return;
  fail_misuse("x has " + to_string(x.columns) + " columns, but " + name + " has " +
              to_string(vector.columns));
}

bool clash(const StepVector& written, const StepVector& other) {
  const bool same = written.footprint.data == other.footprint.data &&
                    written.footprint.row_stride == other.footprint.row_stride &&
                    (written.footprint.columns == 1 ||
                     written.footprint.column_stride == other.footprint.column_stride);
  return !(same && other.role == Role::input_or_output) &&
         overlap(written.footprint, other.footprint);
}

}  // namespace

Mode parse_mode(const char* mode) {
  switch (mode != nullptr ? mode[0] : '\0') {
    case 'N':
    case 'n':
      return {false, false};
    case 'C':
    case 'c':
      return {false, true};
    case 'T':
    case 't':
      return {true, false};
    case 'H':
    case 'h':
      return {true, true};
    default:
      fail_misuse(std::string("unknown mode '") + (mode != nullptr ? mode : "") +
                  "'; use N, C, T or H");
  }
}

void check_vectors(Mode mode, std::int64_t rows, std::int64_t cols, const Footprint& x,
                   const Footprint& y) {
  check_rows("x", x, mode.transposed ? rows : cols, mode, rows, cols);
  check_rows("y", y, mode.transposed ? cols : rows, mode, rows, cols);
  check_columns(x, "y", y);
  if (overlap(x, y)) fail_misuse("x and y overlap in memory; the product cannot be done in place");
}

void check_step(const char* step, const Extents& A, std::initializer_list<StepVector> vectors) {
  const std::int64_t rows = A.rows * A.block, cols = A.cols * A.block;
  for (const auto& [name, role, vector] : vectors) {
    if (role == Role::diagonal && rows > cols) {
      fail_misuse(std::string(step) + " needs a column for each row's diagonal entry, but A is " +
                  size_of(rows, cols));
    }
  }
  for (const auto& [name, role, vector] : vectors) {
    check_rows(name, vector, role == Role::factor ? cols : rows, {}, rows, cols);
    if (role != Role::diagonal) check_columns(vectors.begin()->footprint, name, vector);
  }
  for (const StepVector& written : vectors) {
    for (const StepVector& other : vectors) {
      if (written.role != Role::output || &other == &written || !clash(written, other)) continue;
      fail_misuse(std::string(other.name) + " and " + written.name + " overlap in memory; " + step +
                  " cannot be done in place");
    }
  }
}

void check_extents(const Extents& A, const char* name) {
  const auto fail_matrix = [name](const std::string& cause) { fail_misuse(name + cause); };
  if (A.rows < 0 || A.cols < 0) fail_matrix("'s size is " + size_of(A.rows, A.cols));
  if (A.block < 1) fail_matrix("'s block size is " + to_string(A.block));
  if (static_cast<std::uint64_t>(std::max(A.rows, A.cols)) > A.largest_ordinal) {
    fail_matrix("'s size, " + size_of(A.rows, A.cols) +
                ", is too large for the type of its entries");
  }
  const bool all_empty = A.row_map == 0 && A.entries == 0;
  if (A.rows > 0 && A.row_map <= A.rows && !all_empty) {
    fail_matrix(" has " + to_string(A.rows) + " rows, so row_map needs " + to_string(A.rows + 1) +
                " offsets, but it has " + to_string(A.row_map));
  }
  if (A.values < A.entries * A.block * A.block) {
    fail_matrix("'s " + to_string(A.entries) + " entries need " +
                to_string(A.entries * A.block * A.block) + " values, but it has " +
                to_string(A.values));
  }
  if (!A.contiguous) fail_matrix("'s row_map, entries and values must each have a stride of 1");
}

void check_factors(const Extents& A, const Extents& B) {
  check_extents(A, "A");
  check_extents(B, "B");
  if (A.cols == B.rows) return;
  fail_misuse("A is " + size_of(A.rows, A.cols) + " and B is " + size_of(B.rows, B.cols) +
              ", but B needs a row for each column of A");
}

void check_square(std::int64_t rows, std::int64_t cols) {
  if (rows == cols) return;
  fail_option("options.symmetric needs a square matrix, but A is " + size_of(rows, cols));
}

void check_same_extents(const Extents& planned, const Extents& given) {
  const auto describe = [](const Extents& A) {
    return size_of(A.rows * A.block, A.cols * A.block) + " with " + to_string(A.entries) +
           " entries";
  };
  if (planned.rows != given.rows || planned.cols != given.cols || planned.block != given.block ||
      planned.entries != given.entries) {
    fail_misuse("rebind needs the same pattern, but the plan is for " + describe(planned) +
                " and the new matrix is " + describe(given));
  }
}

}  // namespace rowfold::detail
