#include "writers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace rowfold::detail {
namespace {

// Lines of numbers, gathered into large writes.
class LineWriter {
 public:
  LineWriter(Output& output, std::int64_t lines, Progress progress)
      : output_(output), lines_(lines), progress_(std::move(progress)) {}

  template <class Number>
  void add(Number number) {
    next_ = std::to_chars(next_, buffer_.data() + buffer_.size(), number).ptr;
    *next_++ = ' ';
  }

  void add_value(const double* value, Field field) {
    if (field == Field::integer) return add(static_cast<std::int64_t>(*value));  // never "1e+06"
    for (std::size_t part = 0; part < doubles_per_entry(field); ++part) add(value[part]);
  }

  void end_line() {
    next_[-1] = '\n';
    const auto filled = static_cast<std::size_t>(next_ - buffer_.data());
    if (++written_ < lines_ && filled + longest_line < buffer_.size()) return;
    output_.write(buffer_.data(), filled);
    next_ = buffer_.data();
    if (progress_) progress_(static_cast<double>(written_) / static_cast<double>(lines_));
  }

 private:
  static constexpr std::size_t longest_line = 128;

  Output& output_;
  std::int64_t lines_;
  Progress progress_;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{256} << 10);
  char* next_ = buffer_.data();
  std::int64_t written_ = 0;
};

void write_banner(Output& output, const std::string& format, Field field) {
  const std::string banner =
      "%%MatrixMarket matrix " + format + ' ' + field_name(field) + " general\n";
  output.write(banner.data(), banner.size());
}

// Other readers take "integer" to mean 64 bits.
Field field_to_write(const FileMatrix& matrix) {
  const auto fits = [](double value) {
    return std::abs(value) < 0x1p63 && value == std::floor(value);
  };
  if (matrix.field != Field::integer) return matrix.field;
  return std::all_of(matrix.values.begin(), matrix.values.end(), fits) ? Field::integer
                                                                       : Field::real;
}

}  // namespace

void write_market_sizes(const FileShape& shape, Output& output) {
  write_banner(output, "coordinate", shape.field);
  LineWriter line(output, 1, {});
  for (const std::int64_t size : {shape.rows, shape.cols, shape.nnz}) line.add(size);
  line.end_line();
}

void write_market(const FileMatrix& matrix, Output& output, const Progress& progress) {
  const Field field = field_to_write(matrix);
  write_market_sizes({matrix.rows, matrix.cols, matrix.nnz(), field}, output);
  LineWriter lines(output, matrix.nnz(), progress);
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    for (std::int64_t at = matrix.row_map[row]; at < matrix.row_map[row + 1]; ++at) {
      lines.add(row + 1);
      lines.add(matrix.entries[at] + 1);
      lines.add_value(matrix.values.data() + at * doubles_per_entry(field), field);
      lines.end_line();
    }
  }
}

void write_market_array(const FileShape& shape, const double* values, Output& output,
                        const Progress& progress) {
  write_banner(output, "array", shape.field);
  LineWriter lines(output, 1 + shape.nnz, progress);
  for (const std::int64_t size : {shape.rows, shape.cols}) lines.add(size);
  lines.end_line();
  for (std::int64_t at = 0; at < shape.nnz; ++at) {
    lines.add_value(values + at * doubles_per_entry(shape.field), shape.field);
    lines.end_line();
  }
}

}  // namespace rowfold::detail
