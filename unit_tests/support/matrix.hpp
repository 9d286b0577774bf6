// Test data, held in a wider precision than any product is taken in.
#pragma once

#include <complex>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace rowfold::test {

using Number = std::complex<long double>;
/// Several vectors lie one after another.
using Vector = std::vector<Number>;

struct Matrix {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::vector<std::int64_t> row_map{0};
  std::vector<std::int64_t> entries{};
  Vector values{};

  void add_row(const std::vector<std::int64_t>& columns);
};

/// The nonzeros of a dense matrix.
Matrix sparse(const std::vector<Vector>& dense);

enum class Field { integer, real, complex };

/// Draws numbers that every scalar type of the field holds exactly. None is zero.
class Draw {
 public:
  explicit Draw(Field field, std::uint64_t seed = 1) : field_(field), engine_(seed) {}

  std::int64_t below(std::int64_t limit);
  Vector numbers(std::int64_t count);
  /// Rows of these lengths, with columns in any order, repeats included.
  Matrix matrix(const std::vector<std::int64_t>& lengths, std::int64_t cols);
  Matrix with_values(Matrix pattern);

 private:
  long double part();

  Field field_;
  std::mt19937_64 engine_;
};

struct Example {
  std::string name;
  Matrix matrix;
};

/// Shapes that reach every branch of the kernels.
const std::vector<Example>& examples(Field field);

}  // namespace rowfold::test
