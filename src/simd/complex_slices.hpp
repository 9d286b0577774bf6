// Multiplies packed slices of complex numbers, a few rows at a time and two rows to a register.
#pragma once

#include "complex_rows.hpp"

#include <rowfold/detail/backend/simd.hpp>

#include <immintrin.h>

#include <cstdint>

namespace rowfold::detail::simd {

template <class V>
struct ComplexSlice {
  static constexpr int pairs = 4, rows = 2 * pairs;
  static constexpr unsigned all = (1U << rows) - 1;
  using One = Pack<V, Complex, 1>;
  using Two = Pack<V, Complex, 2>;

  const Slices<Complex>& matrix;
  const BasicSlice<std::uint32_t>& slice;
  std::int64_t first_place;
  const Vectors<Complex>& v;

  /// `offset_of(step, lane)` is a lane's column, less the step's base.
  template <class OffsetOf>
  void multiply(OffsetOf offset_of) const {
    for (int first = 0; first < slice_rows; first += rows) {
      ComplexSums<V> sums[pairs];
      const Complex* values = matrix.values + std::int64_t{slice.first_step} * slice_rows + first;
      for (std::int64_t step = 0; step < slice.steps; ++step, values += slice_rows) {
        const auto [base, mask] = matrix.steps[slice.first_step + step];
        const auto add = [&, base = base](unsigned lanes) {
          const auto x = [&](int k) {
            return (lanes >> k & 1) != 0 ? One::load(v.x + base + offset_of(step, first + k))
                                         : __m128d{};
          };
#pragma GCC unroll 4
          for (int pair = 0; pair < pairs; ++pair) {
            if (pair % 2 == 0) stream_ahead<V>(values + 2 * pair);
            sums[pair].add(Two::load(values + 2 * pair),
                           _mm256_set_m128d(x(2 * pair + 1), x(2 * pair)));
          }
        };
        if ((mask >> first & all) == all) {
          add(all);
        } else {
          add(mask >> first);
        }
      }
#pragma GCC unroll 4
      for (int pair = 0; pair < pairs; ++pair)
        finish(first_place + first + 2 * pair, sums[pair].totals(v.conjugated));
    }
  }

  template <class Stored>
  void multiply_stored() const {
    const auto* stored = reinterpret_cast<const Stored*>(
        matrix.columns + std::int64_t{slice.first_unit} * column_unit);
    if (slice.leaders == UINT32_MAX) {
      return multiply(
          [&](std::int64_t step, int lane) { return stored[step * slice_rows + lane]; });
    }
    int leader_of[slice_rows], leaders = 0;
    for (int lane = 0; lane < slice_rows; ++lane) {
      leaders += static_cast<int>(slice.leaders >> lane & 1);
      leader_of[lane] = leaders - 1;
    }
    multiply([&](std::int64_t step, int lane) { return stored[step * leaders + leader_of[lane]]; });
  }

  template <class P>
  void finish_row(std::int64_t row, typename P::Values sums) const {
    sums = P::times(v.alpha, sums);
    if (!P::is_zero(v.beta)) sums += P::times(v.beta, P::load(v.y + row));
    P::store(v.y + row, sums);
  }

  void finish(std::int64_t place, __m256d two) const {
    if (matrix.order == nullptr && place + 1 < matrix.rows) return finish_row<Two>(place, two);
    const auto row = [&](std::int64_t at) {
      return matrix.order != nullptr ? at - at % sort_window + matrix.order[at] : at;
    };
    if (place < matrix.rows) finish_row<One>(row(place), _mm256_castpd256_pd128(two));
    if (place + 1 < matrix.rows) finish_row<One>(row(place + 1), _mm256_extractf128_pd(two, 1));
  }
};

template <class V>
ROWFOLD_FLATTEN void complex_slices(const Slices<Complex>& given, std::int64_t first,
                                    std::int64_t last, const Vectors<Complex>& vectors) {
  const ClearUpperHalves<V> on_return;
  const Slices<Complex> matrix = given;  // Copies that no store to y can alias.
  const Vectors<Complex> v = vectors;
  for (std::int64_t index = first; index < last; ++index) {
    const auto header = matrix.slices[index];
    const ComplexSlice<V> slice{matrix, header, index * slice_rows, v};
    switch (static_cast<ColumnForm>(header.form)) {
      case ColumnForm::diagonal:
        slice.multiply([](std::int64_t, int lane) { return lane; });
        break;
      case ColumnForm::narrow:
        slice.template multiply_stored<std::uint16_t>();
        break;
      case ColumnForm::wide:
        slice.template multiply_stored<int>();
        break;
    }
  }
}

}  // namespace rowfold::detail::simd
