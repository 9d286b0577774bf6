// Writes a measured slice's steps, its stored columns, and the sources of its packed values.
#pragma once

#include <rowfold/detail/kernels/sliced/slice_rows.hpp>
#include <rowfold/detail/kernels/sliced/sliced_pattern.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail {

template <class Matrix, class Sliced>
struct FillSlices {
  using Offset = typename Matrix::Offset;

  Matrix A;
  Sliced pattern;
  /// If not empty, gets the source of each padded value, or -1.
  Array<Offset> sources;

  template <class Warp>
  KOKKOS_FUNCTION void operator()(const Warp& warp, std::int64_t index) const {
    const auto slice = pattern.slices(index);
    const auto form = static_cast<ColumnForm>(slice.form);
    SliceRows<Matrix, Warp> rows(A, warp, pattern, index);
    for (std::int64_t step = 0; step < slice.steps; ++step) {
      int base = 0;
      const auto mask = rows.step(form == ColumnForm::diagonal, base);
      if (mask == 0 || form == ColumnForm::wide) base = 0;
      for (int lane : warp) {
        const bool active = Warp::has(mask, lane);
        if (lane == 0) pattern.steps(slice.first_step + step) = {base, mask};
        if (sources.size() > 0) {
          sources((slice.first_step + step) * Warp::lanes + lane) =
              static_cast<Offset>(active ? A.source(rows.next[lane] - 1) : -1);
        }
        if (form == ColumnForm::diagonal || !Warp::has(slice.leaders, lane)) continue;
        const std::int64_t place =
            step * count_bits(slice.leaders) + count_bits(slice.leaders & Warp::below(lane));
        const int offset = active ? rows.column[lane] - base : 0;
        if (form == ColumnForm::narrow) {
          pattern.template columns_of<std::uint16_t>(slice)[place] =
              static_cast<std::uint16_t>(offset);
        } else {
          pattern.template columns_of<int>(slice)[place] = offset;
        }
      }
    }
  }
};

}  // namespace rowfold::detail
