#include "grids.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace rowfold::test {
namespace {

using Row = std::map<std::int64_t, Number>;

Matrix assembled(const std::vector<Row>& rows, std::int64_t cols) {
  Matrix A{static_cast<std::int64_t>(rows.size()), cols};
  for (const Row& row : rows) {
    for (const auto& [column, value] : row) {
      A.entries.push_back(column);
      A.values.push_back(value);
    }
    A.row_map.push_back(static_cast<std::int64_t>(A.entries.size()));
  }
  return A;
}

template <class Body>
void for_each_entry(const Matrix& A, Body body) {
  for (std::int64_t row = 0; row < A.rows; ++row) {
    for (std::int64_t k = A.row_map[row]; k < A.row_map[row + 1]; ++k)
      body(row, A.entries[k], A.values[k]);
  }
}

Matrix product(const Matrix& A, const Matrix& B) {
  std::vector<Row> rows(A.rows);
  for_each_entry(A, [&](std::int64_t row, std::int64_t middle, const Number& a) {
    for (std::int64_t k = B.row_map[middle]; k < B.row_map[middle + 1]; ++k)
      rows[row][B.entries[k]] += a * B.values[k];
  });
  return assembled(rows, B.cols);
}

Matrix interpolation(std::int64_t side, int unknowns) {
  const std::int64_t half = side / 2;
  const auto parents = [&](std::int64_t i) {
    const std::int64_t other = std::clamp<std::int64_t>(i / 2 + (i % 2 == 0 ? -1 : 1), 0, half - 1);
    return std::vector<std::pair<std::int64_t, long double>>{{i / 2, 0.75L}, {other, 0.25L}};
  };
  std::vector<Row> rows(side * side * unknowns);
  for (std::int64_t row = 0; row < side * side * unknowns; ++row) {
    for (const auto& [i, u] : parents(row / unknowns / side)) {
      for (const auto& [j, v] : parents(row / unknowns % side))
        rows[row][(i * half + j) * unknowns + row % unknowns] += u * v;
    }
  }
  return assembled(rows, half * half * unknowns);
}

Vector sum(Vector x, Number factor, const Vector& y) {
  for (std::size_t i = 0; i < x.size(); ++i) x[i] += factor * y[i];
  return x;
}

Number dot(const Vector& x, const Vector& y) {
  Number total = 0;
  for (std::size_t i = 0; i < x.size(); ++i) total += std::conj(x[i]) * y[i];
  return total;
}

Vector eliminate(const Matrix& A, Vector b) {
  std::vector<Vector> dense(A.rows, Vector(A.rows));
  for_each_entry(A, [&](std::int64_t i, std::int64_t j, const Number& a) { dense[i][j] += a; });
  for (std::int64_t k = 0; k < A.rows; ++k) {
    for (std::int64_t i = 0; i < A.rows; ++i) {
      if (i == k) continue;
      const Number factor = dense[i][k] / dense[k][k];
      dense[i] = sum(dense[i], -factor, dense[k]);
      b[i] -= factor * b[k];
    }
  }
  for (std::int64_t k = 0; k < A.rows; ++k) b[k] /= dense[k][k];
  return b;
}

/// One Jacobi step for each root of the smoother's polynomial.
Vector smooth(const Matrix& A, const MultigridOptions& options, EigenvalueBounds bounds,
              const Vector& b, Vector x) {
  for (int k = 0; k < options.degree; ++k) {
    const long double angle = std::acos(-1.0L) * (k + 0.5L) / options.degree;
    const long double offset = options.smoothing == Smoothing::jacobi ? 0 : std::cos(angle);
    const long double root = (bounds.high + bounds.low + offset * (bounds.high - bounds.low)) / 2;
    const Vector residual = sum(b, -1, times(A, x));
    for_each_entry(A, [&](std::int64_t i, std::int64_t j, const Number& a) {
      if (i == j) x[i] += residual[i] / a / root;
    });
  }
  return x;
}

Vector cycle_from(std::size_t l, const Levels& levels, const MultigridOptions& options,
                  const Vector& b) {
  const Matrix& A = levels.A[l];
  if (l == levels.P.size()) return eliminate(A, b);
  const Vector x = smooth(A, options, options.bounds[l], b, Vector(b.size()));
  const Matrix R = levels.R.empty() ? adjoint(levels.P[l]) : levels.R[l];
  const Vector correction = cycle_from(l + 1, levels, options, times(R, sum(b, -1, times(A, x))));
  return smooth(A, options, options.bounds[l], b, sum(x, 1, times(levels.P[l], correction)));
}

}  // namespace

Vector times(const Matrix& A, const Vector& x) {
  Vector y(A.rows);
  for_each_entry(A, [&](std::int64_t i, std::int64_t j, const Number& a) { y[i] += a * x[j]; });
  return y;
}

long double norm(const Vector& x) {
  return std::sqrt(dot(x, x).real());
}

long double distance(const Vector& x, const Vector& y) {
  return norm(sum(x, -1, y)) / norm(y);
}

Matrix adjoint(const Matrix& A) {
  std::vector<Row> rows(A.cols);
  for_each_entry(
      A, [&](std::int64_t i, std::int64_t j, const Number& a) { rows[j][i] += std::conj(a); });
  return assembled(rows, A.rows);
}

Matrix scaled(Matrix A, const std::function<Number(std::int64_t, std::int64_t)>& factor) {
  std::size_t k = 0;
  for_each_entry(
      A, [&](std::int64_t i, std::int64_t j, const Number&) { A.values[k++] *= factor(i, j); });
  return A;
}

Matrix diffusion(std::int64_t side, Boundary boundary) {
  std::vector<Row> rows(side * side);
  for (std::int64_t cell = 0; cell < side * side; ++cell) {
    for (const auto& [down, right] : {std::pair(-1, 0), {1, 0}, {0, -1}, {0, 1}}) {
      const std::int64_t i = cell / side + down, j = cell % side + right, other = i * side + j;
      const bool inside = 0 <= i && i < side && 0 <= j && j < side;
      const long double conductance = 2 + std::sin(0.37L * static_cast<long double>(cell + other));
      if (inside || boundary == Boundary::fixed) rows[cell][cell] += conductance;
      if (inside) rows[cell][other] -= conductance;
    }
  }
  return assembled(rows, side * side);
}

Levels coarsened(const Matrix& finest, int count, int unknowns) {
  Levels levels{{finest}, {}};
  for (std::int64_t side = std::lround(std::sqrt(finest.rows / unknowns)); --count > 0; side /= 2) {
    levels.P.push_back(interpolation(side, unknowns));
    levels.A.push_back(
        product(adjoint(levels.P.back()), product(levels.A.back(), levels.P.back())));
  }
  return levels;
}

Vector reference_cycle(const Levels& levels, const MultigridOptions& options, const Vector& b) {
  return cycle_from(0, levels, options, b);
}

int iterations(const Matrix& A, const std::function<Vector(const Vector&)>& precondition,
               const Vector& b) {
  Vector x(b.size()), r = b, p(b.size());
  Number rz = 1;
  int count = 0;
  for (; count < 100 && !(distance(times(A, x), b) < 1e-10L); ++count) {
    const Vector z = precondition(r);
    const Number before = std::exchange(rz, dot(r, z));
    p = sum(z, rz / before, p);
    const Vector q = times(A, p);
    x = sum(x, rz / dot(p, q), p);
    r = sum(r, -rz / dot(p, q), q);
  }
  return count;
}

}  // namespace rowfold::test
