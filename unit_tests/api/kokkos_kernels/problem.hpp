// Small products in whole numbers, so that every order of summing gives the same result.
#pragma once

#include "caller.hpp"

#include <Kokkos_ArithTraits.hpp>
#include <Kokkos_Core.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

namespace rowfold::test {

template <class Scalar>
Scalar number(std::size_t seed) {
  const int real = static_cast<int>(seed * 5 % 7) - 3;
  if constexpr (std::is_same_v<Scalar, Complex>) {
    return {1.0 * real, 1.0 + static_cast<double>(seed % 3)};
  } else {
    return real;
  }
}

template <class View>
using Elements = std::vector<typename View::non_const_value_type>;

/// A contiguous View's elements, in the order of its memory.
template <class View>
Elements<View> read(const View& view) {
  using Element = typename View::non_const_value_type;
  Elements<View> elements(view.size());
  Kokkos::deep_copy(Kokkos::View<Element*, Kokkos::HostSpace>(elements.data(), view.size()),
                    Kokkos::View<const Element*, Device>(view.data(), view.size()));
  return elements;
}

template <class View>
View write(const View& view, const Elements<View>& elements) {
  using Element = typename View::non_const_value_type;
  Kokkos::deep_copy(Kokkos::View<Element*, Device>(const_cast<Element*>(view.data()), view.size()),
                    Kokkos::View<const Element*, Kokkos::HostSpace>(elements.data(), view.size()));
  return view;
}

template <class View>
View filled(const View& view, std::size_t seed) {
  Elements<View> elements(view.size());
  for (auto& element : elements) element = number<typename View::non_const_value_type>(seed++);
  return write(view, elements);
}

template <class Matrix>
inline constexpr int block_size = std::is_same_v<Matrix, Bsr> ? 3 : 1;

/// Row r has (r + shift) % 4 entries. With a multiple of 4 rows, all shifts need the same room.
template <class Matrix>
void write_pattern(const Matrix& A, int shift) {
  std::vector<Offset> offsets{0};
  std::vector<int> columns;
  for (int row = 0; row < A.numRows(); ++row) {
    for (int k = 0; k < (row + shift) % 4; ++k) columns.push_back((row + 3 * k) % A.numCols());
    offsets.push_back(static_cast<Offset>(columns.size()));
  }
  write(A.graph.row_map, offsets);
  write(A.graph.entries, columns);
}

template <class Matrix>
Matrix make_matrix(int rows, int cols) {
  constexpr int block = block_size<Matrix>;
  const std::size_t nnz = rows / 4 * 6;
  const typename Matrix::row_map_type::non_const_type offsets("offsets", rows + 1);
  const typename Matrix::index_type columns("columns", nnz);
  const auto values = filled(typename Matrix::values_type("values", nnz * block * block), 1);
  Matrix A;
  if constexpr (block == 1) {
    A = Matrix("A", rows, cols, nnz, values, offsets, columns);
  } else {
    A = Matrix("A", rows, cols, nnz, values, offsets, columns, block);
  }
  write_pattern(A, 0);
  return A;
}

inline bool is_transposed(const char* mode) {
  return *mode == 'T' || *mode == 'H';
}

/// A product with a matrix that is not square. `vectors` counts only for rank 2.
template <class T>
Call<T> make_call(const char* mode, int vectors = 3) {
  using Vector = typename T::Vector;
  const auto make_vector = [&](int blocks, std::size_t seed) {
    const int rows = blocks * block_size<typename T::Matrix>;
    if constexpr (Vector::rank() == 1) {
      return filled(Vector("vector", rows), seed);
    } else {
      return filled(Vector("vectors", rows, vectors), seed);
    }
  };
  const int rows = 20, cols = 13;
  return {mode,
          number<typename T::Scalar>(1),
          make_matrix<typename T::Matrix>(rows, cols),
          make_vector(is_transposed(mode) ? rows : cols, 2),
          number<typename T::Scalar>(3),
          make_vector(is_transposed(mode) ? cols : rows, 4)};
}

/// What read(call.y) must give after the call.
template <class T>
Elements<typename T::Vector> expected_of(const Call<T>& call) {
  constexpr std::size_t block = block_size<typename T::Matrix>;
  const auto offsets = read(call.A.graph.row_map);
  const auto columns = read(call.A.graph.entries);
  const auto values = read(call.A.values);
  const auto x = read(call.x);
  auto y = read(call.y);
  const auto place = [](const auto& view, std::size_t row, std::size_t vector) {
    return row * view.stride(0) + (vector == 0 ? 0 : vector * view.stride(1));
  };

  for (auto& element : y) element *= call.beta;
  for (std::size_t row = 0; row + 1 < offsets.size(); ++row) {
    for (auto at = offsets[row] * block * block; at < offsets[row + 1] * block * block; ++at) {
      std::size_t i = row * block + at / block % block;
      std::size_t j = columns[at / (block * block)] * block + at % block;
      if (is_transposed(call.mode)) std::swap(i, j);
      auto value = values[at];
      if (*call.mode == 'C' || *call.mode == 'H')
        value = Kokkos::ArithTraits<decltype(value)>::conj(value);
      for (std::size_t vector = 0; vector < call.x.extent(1); ++vector) {
        y[place(call.y, i, vector)] += call.alpha * value * x[place(call.x, j, vector)];
      }
    }
  }
  return y;
}

}  // namespace rowfold::test
