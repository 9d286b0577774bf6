#include "tools/solvers/system.hpp"

#include "io/triplets.hpp"
#include "tools/generators/generators.hpp"
#include "tools/support/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <stdexcept>
#include <vector>

namespace rowfold::solvers {
namespace {

using detail::Field;
using detail::FileMatrix;
using detail::Position;
using Value = detail::Triplets::Value;
using Number = std::complex<double>;

/// How far mirrored entries may differ, against their diagonal: what printing 7 digits can cause.
constexpr double asymmetry = 1e-6;

Number entry(const FileMatrix& A, std::int64_t row, std::int64_t column) {
  const auto last = A.entries.begin() + A.row_map[row + 1];
  const auto found = std::lower_bound(A.entries.begin() + A.row_map[row], last, column);
  if (found == last || *found != column) return 0;
  const std::int64_t k = found - A.entries.begin();
  return A.field == Field::complex ? Number(A.values[2 * k], A.values[2 * k + 1]) : A.values[k];
}

std::string name_of(std::int64_t row, std::int64_t column) {
  return fmt::format("({}, {})", row + 1, column + 1);
}

FileMatrix load_square(const std::string& argument, bool cache) {
  FileMatrix A = tools::load(argument, cache);
  if (A.rows != A.cols) {
    throw std::runtime_error(
        fmt::format("the matrix is not square: it is {} x {}", A.rows, A.cols));
  }
  tools::require_int_offsets(A);
  return A;
}

void make_laplacian(FileMatrix& A) {
  std::int64_t neighbours = 1;
  for (std::int64_t row = 0; row < A.rows; ++row) {
    neighbours = std::max(neighbours, A.row_map[row + 1] - A.row_map[row] - 1);
  }
  auto next = A.values.begin();
  for_each_entry(A, [&](Position at, Value) {
    *next++ = at.row == at.col ? static_cast<double>(neighbours) : -1;
  });
}

void check_finite(const FileMatrix& A) {
  for_each_entry(A, [&](Position at, Value value) {
    if (std::isfinite(value[0]) && std::isfinite(value[1])) return;
    throw std::runtime_error("entry " + name_of(at.row, at.col) + " is not a finite number");
  });
}

[[noreturn]] void fail_definite(const std::string& cause) {
  throw std::runtime_error("the matrix is not positive definite: " + cause);
}

/// The square roots of the diagonal.
std::vector<double> check_diagonal(const FileMatrix& A) {
  std::vector<double> roots(A.rows);
  for (std::int64_t row = 0; row < A.rows; ++row) {
    const double a = entry(A, row, row).real();
    if (a <= 0) fail_definite(fmt::format("entry {} is {}", name_of(row, row), a));
    roots[row] = std::sqrt(a);
  }
  return roots;
}

/// The solver itself meets only those signs of an indefinite matrix that its right side leads to.
void check_pairs(const FileMatrix& A, const std::vector<double>& roots) {
  for_each_entry(A, [&](Position at, Value value) {
    const auto [i, j] = at;
    const Number a(value[0], value[1]);
    const double bound = roots[i] * roots[j];
    if (std::abs(a - std::conj(entry(A, j, i))) > asymmetry * bound) {
      fail_definite(fmt::format("it is not {}, since entry {} does not mirror {}",
                                A.field == Field::complex ? "Hermitian" : "symmetric",
                                name_of(i, j), name_of(j, i)));
    }
    if (i != j && std::abs(a) >= bound) {
      fail_definite(fmt::format("entry {} outweighs entries {} and {}", name_of(i, j),
                                name_of(i, i), name_of(j, j)));
    }
  });
}

}  // namespace

FileMatrix load_system(const std::string& argument, bool cache) {
  FileMatrix A = load_square(argument, cache);
  if (generators::is_spec(argument) && !generators::has_values(argument)) make_laplacian(A);
  tools::widen(A, A.field == Field::complex ? Field::complex : Field::real);
  check_finite(A);
  const std::vector<double> roots = check_diagonal(A);
  check_pairs(A, roots);
  if (roots.empty()) return A;
  const int exponent = 2 * std::ilogb(*std::max_element(roots.begin(), roots.end()));
  for (double& value : A.values) value = std::ldexp(value, -exponent);
  return A;
}

FileMatrix load_walk(const std::string& argument, bool cache) {
  FileMatrix A = load_square(argument, cache);
  A.field = Field::real;
  A.values.clear();
  A.values.reserve(A.entries.size());
  for (std::int64_t row = 0; row < A.rows; ++row) {
    const std::int64_t links = A.row_map[row + 1] - A.row_map[row];
    A.values.resize(A.row_map[row + 1], 1 / static_cast<double>(links));
  }
  return A;
}

}  // namespace rowfold::solvers
