// Chooses each slice's form, and finds where its steps and columns will lie.
#pragma once

#include <rowfold/detail/kernels/sliced/slice_rows.hpp>
#include <rowfold/detail/kernels/sliced/sliced_pattern.hpp>
#include <rowfold/detail/parallel/launch.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace rowfold::detail {

template <class Matrix, class Sliced>
struct MeasureSlices {
  Matrix A;
  Sliced pattern;
  /// What a lane's place in a step costs, filled or not.
  int padding_bytes;
  /// Steps that every slice is padded to, or zero.
  std::int64_t common_steps;

  template <class Warp>
  KOKKOS_FUNCTION void operator()(const Warp& warp, std::int64_t index) const {
    SliceRows<Matrix, Warp> rows(A, warp, pattern, index);
    auto diagonals = rows;

    std::int64_t steps = 0;
    typename Warp::Mask leaders = 1, too_far = 0;
    for (int base = 0; const auto mask = rows.step(false, base); ++steps) {
      leaders |= warp.ballot(
          [&](int lane) { return warp.read(rows.column, lane - 1) != rows.column[lane]; });
      too_far |=
          mask & warp.ballot([&](int lane) { return rows.column[lane] - base > int{UINT16_MAX}; });
    }
    ColumnForm form = too_far != 0 ? ColumnForm::wide : ColumnForm::narrow;
    steps = greater(steps, common_steps);

    // Diagonals store no columns, but may need more steps. They win if they take fewer bytes.
    const int step_bytes =
        Warp::lanes * padding_bytes + static_cast<int>(sizeof(typename Sliced::Step));
    const std::int64_t affordable =
        common_steps > 0 ? steps
                         : steps * (step_bytes + Sliced::stored_bytes(form, leaders)) / step_bytes;
    std::int64_t needed = 0;
    for (int base = 0; needed <= lesser(affordable, 2 * steps) && diagonals.step(true, base);) {
      ++needed;
    }
    if (needed <= lesser(affordable, 2 * steps)) {
      form = ColumnForm::diagonal;
      steps = greater(needed, common_steps);
    }

    for (int lane : warp) {
      if (lane != 0) continue;
      auto& slice = pattern.slices(index);
      slice.leaders = leaders;
      slice.steps = static_cast<std::uint32_t>(steps);
      slice.form = static_cast<std::uint32_t>(form);
      slice.first_unit =  // Until the scan, the count.
          static_cast<std::uint32_t>(
              divide_up(steps * Sliced::stored_bytes(form, leaders), column_unit));
    }
  }
};

struct SliceTotals {
  std::int64_t steps, units;
};

/// The two sums ride in the halves of one word.
template <class Slice>
struct PlaceSlices {
  using value_type = std::uint64_t;

  Array<Slice> slices;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::uint64_t& sum, bool final) const {
    const std::uint64_t own = std::uint64_t{slices(i).first_unit} << 32 | slices(i).steps;
    if (final) {
      slices(i).first_step = static_cast<std::uint32_t>(sum);
      slices(i).first_unit = static_cast<std::uint32_t>(sum >> 32);
    }
    sum += own;
  }
};

/// Turns the slices' counts into offsets.
template <class Exec, class Slice>
SliceTotals place_slices(const Exec& exec, Array<Slice> slices) {
  std::uint64_t total = 0;
  Kokkos::parallel_scan("rowfold::slices::place", Range<Exec>(exec, 0, slices.size()),
                        PlaceSlices<Slice>{slices}, total);
  return {static_cast<std::int64_t>(total & UINT32_MAX), static_cast<std::int64_t>(total >> 32)};
}

}  // namespace rowfold::detail
