// The loops of options.compress that run along the rows. They need no gathers, and the compiler's
// own vector types serve every instruction set.
#pragma once

#include "packs.hpp"
#include "registers.hpp"

#include <rowfold/detail/backend/simd.hpp>

#include <cstdint>

namespace rowfold::detail::simd {

template <class V, class T>
struct CompressedRows {
  static constexpr int lanes = V::lanes;
  /// Registers of rows that are summed side by side.
  static constexpr int abreast = 4;

  using Whole = Pack<V, T, lanes>;
  using Values = typename Whole::Values;
  /// An integer for each lane.
  using Masks = decltype(Values{} == Values{});

  static void finish_all(const Vectors<T>& v, std::int64_t row, Values sums) {
    sums *= v.alpha;
    if (v.beta != 0) sums += Whole::load(v.y + row) * v.beta;
    Whole::store(v.y + row, sums);
  }

  static T value(const ClassTerms<T>* terms, unsigned k) {
    return terms[k / class_batch].values[k % class_batch];
  }
  static int offset(const ClassTerms<T>* terms, unsigned k) {
    return terms[k / class_batch].offsets[k % class_batch];
  }

  /// `Registers` registers of rows of one class.
  template <int Registers>
  static void sum_class(const ClassTerms<T>* terms, int length, std::int64_t row,
                        const Vectors<T>& v) {
    Values sums[Registers] = {};
    for (int k = 0; k < length; ++k) {
      const T* x = v.x + (row + offset(terms, k));
      for (int r = 0; r < Registers; ++r) sums[r] += value(terms, k) * Whole::load(x + r * lanes);
    }
    for (int r = 0; r < Registers; ++r) {
      if (length > 0) fetch_ahead<V>(v.x + (row + offset(terms, length - 1) + r * lanes), 2048);
      fetch_ahead<V>(v.y + row + r * lanes, 2048);
      finish_all(v, row + r * lanes, sums[r]);
    }
  }

  static std::int64_t classes(const Classes<T>& A, std::int64_t row, std::int64_t last,
                              const Vectors<T>& vectors) {
    const ClearUpperHalves<V> on_return;
    const Vectors<T> v = vectors;  // A copy that no store to y can alias.
    while (row < last && A.of_row[row] != stray_row) {
      const int slot = A.of_row[row], length = A.lengths[slot];
      const ClassTerms<T>* terms = A.terms + slot * A.stride;
      std::int64_t end = row + 1;
      while (end < last && A.of_row[end] == slot) ++end;
      for (; row + abreast * lanes <= end; row += abreast * lanes)
        sum_class<abreast>(terms, length, row, v);
      for (; row + lanes <= end; row += lanes) sum_class<1>(terms, length, row, v);
      for (; row < end; ++row) {
        T sum = 0;
        for (int k = 0; k < length; ++k) {
          sum += value(terms, k) * v.x[row + offset(terms, k)];
          asm("" : "+x"(sum));  // Or the compiler sets up a vector loop for each row.
        }
        finish_one<V>(v, row, sum);
      }
    }
    return row;
  }

  static T sum_row(const Diagonals<T>& A, std::int64_t row, const T* x) {
    T sum = 0;
    for (int d = 0; d < A.count; ++d) {
      const T* values = A.values + d * A.stride;
      const int offset = A.offsets[d];
      if ((A.masks[row] >> d & 1) != 0) sum += values[row] * x[row + offset];
      if ((A.masks[row] >> (most_diagonals + d) & 1) != 0)
        sum += values[row - offset] * x[row - offset];
    }
    return sum;
  }

  /// A register of rows whose diagonals all stay within the matrix. A lane with no entry there
  /// keeps its sum, whatever x holds.
  static Values sum_rows(const Diagonals<T>& A, std::int64_t row, const T* x) {
    Masks masks;
    for (int lane = 0; lane < lanes; ++lane) masks[lane] = A.masks[row + lane];
    fetch_ahead<V>(A.masks + row, 1024);
    fetch_ahead<V>(x + row + A.offsets[A.count - 1], 1024);
    Values above{}, below{};
    for (int d = 0; d < A.count; ++d, masks >>= 1) {
      const T* values = A.values + d * A.stride + row;
      const int offset = A.offsets[d];
      fetch_ahead<V>(values, 1024);
      above =
          (masks & 1) != 0 ? above + Whole::load(values) * Whole::load(x + row + offset) : above;
      below = (masks & (1 << most_diagonals)) != 0
                  ? below + Whole::load(values - offset) * Whole::load(x + row - offset)
                  : below;
    }
    return above + below;
  }

  static void diagonals(const Diagonals<T>& matrix, std::int64_t row, std::int64_t last,
                        const Vectors<T>& vectors) {
    const ClearUpperHalves<V> on_return;
    const Diagonals<T> A = matrix;
    const Vectors<T> v = vectors;
    const std::int64_t reach = A.offsets[A.count - 1];
    while (row < last) {
      if (row >= reach && row + lanes <= last && row + lanes + reach <= A.rows) {
        fetch_ahead<V>(v.y + row, 1024);
        finish_all(v, row, sum_rows(A, row, v.x));
        row += lanes;
      } else {
        finish_one<V>(v, row, sum_row(A, row, v.x));
        ++row;
      }
    }
  }
};

}  // namespace rowfold::detail::simd
