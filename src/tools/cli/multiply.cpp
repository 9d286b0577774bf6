// rowfold multiply
#include "io/triplets.hpp"
#include "io/writers.hpp"
#include "tools/cli/arguments.hpp"
#include "tools/cli/device.hpp"
#include "tools/support/load.hpp"
#include "tools/support/progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace rowfold::cli {
namespace {

using detail::Field;
using detail::FileMatrix;
using detail::Position;
using detail::Triplets;

std::string shape_of(const FileMatrix& matrix) {
  return std::to_string(matrix.rows) + " by " + std::to_string(matrix.cols);
}

Vectors zeros(std::int64_t rows, std::int64_t count, Field field) {
  const std::size_t doubles = static_cast<std::size_t>(rows * count) * doubles_per_entry(field);
  if (doubles > std::vector<double>().max_size()) throw std::bad_alloc();
  return {rows, count, std::vector<double>(doubles)};
}

Vectors ones(std::int64_t rows, Field field) {
  Vectors x = zeros(rows, 1, field);
  for (std::size_t i = 0; i < x.values.size(); i += doubles_per_entry(field)) x.values[i] = 1;
  return x;
}

Vectors columns_of(FileMatrix& matrix, Field field) {
  tools::widen(matrix, field);
  Vectors x = zeros(matrix.rows, matrix.cols, field);
  const std::size_t width = doubles_per_entry(field);
  for_each_entry(matrix, [&](Position at, const Triplets::Value& value) {
    std::copy_n(value.begin(), width, &x.values[(at.col * matrix.rows + at.row) * width]);
  });
  return x;
}

bool is_transposed(const std::string& mode) {
  return mode == "T" || mode == "H";
}

/// The sparse product has no modes, so the command makes op(matrix) itself.
void apply_mode(FileMatrix& matrix, const std::string& mode) {
  if (mode == "N") return;
  const bool transposed = is_transposed(mode), conjugated = mode != "T";
  Triplets result(matrix.field, detail::Symmetry::general);
  for_each_entry(matrix, [&](Position at, const Triplets::Value& value) {
    result.add(transposed ? Position{at.col, at.row} : at,
               {value[0], conjugated ? -value[1] : value[1]});
  });
  if (transposed) std::swap(matrix.rows, matrix.cols);
  matrix = std::move(result).assemble(matrix.rows, matrix.cols);
}

void check_kernel(const std::string& kernel, bool sparse) {
  const std::vector<std::string> names = kernel_names(sparse);
  if (kernel.empty() || std::find(names.begin(), names.end(), kernel) != names.end()) return;
  std::string message = "--kernel " + kernel + " does not multiply by a " +
                        (sparse ? "sparse" : "dense") + " X; these do:";
  for (const std::string& name : names) message += ' ' + name;
  throw tools::UsageError(message);
}

void write_sparse_product(const Arguments& arguments, FileMatrix& A, FileMatrix& B, Field field,
                          detail::Output& output) {
  if (A.nnz() == 0 || B.nnz() == 0) {
    const std::int64_t rows = is_transposed(arguments.mode) ? A.cols : A.rows;
    return write_market_sizes({rows, B.cols, 0, field}, output);
  }
  FileMatrix C;
  {
    const tools::ProgressLine progress("Multiplying");
    tools::widen(A, field);
    tools::widen(B, field);
    apply_mode(A, arguments.mode);
    C = multiply_on_device(A, B, arguments.options.kernel);
  }
  tools::ProgressLine progress("Writing", arguments.output, STDOUT_FILENO);
  write_market(C, output, progress.callback());
}

void write_dense_product(const Arguments& arguments, FileMatrix& matrix,
                         std::optional<FileMatrix>& x_file, Field field, detail::Output& output) {
  const bool transposed = is_transposed(arguments.mode);
  Vectors y = zeros(transposed ? matrix.cols : matrix.rows, x_file ? x_file->cols : 1, field);
  // Without entries, a few bytes of a file can declare billions of columns or of vectors.
  if (matrix.nnz() > 0) {
    const tools::ProgressLine progress("Multiplying");
    tools::widen(matrix, field);
    const Vectors x =
        x_file ? columns_of(*x_file, field) : ones(transposed ? matrix.rows : matrix.cols, field);
    multiply_on_device(matrix, arguments, x, y);
  }
  tools::ProgressLine progress("Writing", arguments.output, STDOUT_FILENO);
  write_market_array({y.rows, y.count, y.rows * y.count, field}, y.values.data(), output,
                     progress.callback());
}

}  // namespace

void multiply(const Arguments& arguments) {
  detail::Output output(arguments.output);  // the quick failures come first
  std::optional<FileMatrix> x_file;
  if (!arguments.x.empty()) x_file = tools::load(arguments.x, false);
  const bool sparse = x_file && !x_file->from_array;
  check_kernel(arguments.options.kernel, sparse);
  if (sparse && arguments.options.compress) throw tools::UsageError("--compress needs a dense X");
  FileMatrix matrix = tools::load(arguments.matrix, arguments.cache);

  const std::int64_t x_rows = is_transposed(arguments.mode) ? matrix.rows : matrix.cols;
  if (x_file && x_file->rows != x_rows) {
    detail::fail_file(arguments.x, "X is " + shape_of(*x_file) + ", but a " + shape_of(matrix) +
                                       " matrix in mode " + arguments.mode + " needs an X of " +
                                       std::to_string(x_rows) + " rows");
  }

  const Field field = std::max({Field::real, matrix.field, x_file ? x_file->field : Field::real});
  if (sparse) {
    write_sparse_product(arguments, matrix, *x_file, field, output);
  } else {
    write_dense_product(arguments, matrix, x_file, field, output);
  }
  output.commit();
}

}  // namespace rowfold::cli
