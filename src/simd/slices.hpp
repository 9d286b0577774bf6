// Multiplies packed slices, with a lane of a register for each row.
#pragma once

#include "gathers.hpp"
#include "registers.hpp"

#include <rowfold/detail/backend/simd.hpp>

#include <cstdint>

namespace rowfold::detail::simd {

/// A slice's rows fill several registers.
template <class V>
struct SliceSums {
  static constexpr int parts = slice_rows / V::lanes;
  typename V::Values part[parts] = {};

  /// `x_of(step, part, mask)` fetches what that part's lanes multiply by.
  template <class A, class XOf>
  void add_steps(const Slices<A>& matrix, const BasicSlice<std::uint32_t>& slice, XOf x_of) {
    const A* values = matrix.values + (slice.first_step - matrix.first_step) * slice_rows;
    stream_ahead<V>(matrix.steps + slice.first_step);
    for (std::int64_t step = 0; step < slice.steps; ++step, values += slice_rows) {
      const auto [base, mask] = matrix.steps[slice.first_step + step];
      const auto add = [&, base = base](std::uint32_t lanes) {
#pragma GCC unroll 8
        for (int p = 0; p < parts; ++p) {
          const A* own = values + p * V::lanes;
          if (p * V::lanes * sizeof(A) % 64 == 0) stream_ahead<V>(own);
          part[p] += V::load(own) * x_of(step, base, p, lanes >> p * V::lanes & V::all);
        }
      };
      if (mask == UINT32_MAX) {  // As a constant, it costs the parts nothing.
        add(UINT32_MAX);
      } else {
        add(mask);
      }
    }
  }

  template <class Stored, class A, class T>
  void add_stored_steps(const Slices<A>& matrix, const BasicSlice<std::uint32_t>& slice,
                        const T* x) {
    const auto* stored = reinterpret_cast<const Stored*>(
        matrix.columns + std::int64_t{slice.first_unit} * column_unit);
    if (slice.leaders == UINT32_MAX) {
      return add_steps(matrix, slice, [&](std::int64_t step, int base, int p, unsigned mask) {
        const Stored* own = stored + step * slice_rows + p * V::lanes;
        if (p == 0) stream_ahead<V>(own);
        return gather_own(V(), x + base, own, mask);
      });
    }
    // Each part loads the columns from its first lane's leader on, and deals them to its lanes.
    int first_leader[parts];
    alignas(64) int source[slice_rows];
    int leaders = 0;
    for (int lane = 0; lane < slice_rows; ++lane) {
      leaders += static_cast<int>(slice.leaders >> lane & 1);
      if (lane % V::lanes == 0) first_leader[lane / V::lanes] = leaders - 1;
      source[lane] = leaders - 1 - first_leader[lane / V::lanes];
    }
    add_steps(matrix, slice, [&](std::int64_t step, int base, int p, unsigned mask) {
      const Stored* own = stored + step * leaders + first_leader[p];
      if (p == 0) stream_ahead<V>(own);
      return gather_shared(V(), x + base, own, source + p * V::lanes, mask);
    });
  }

  /// Indexing `part` only by constants keeps it in registers.
  template <class A, class T>
  void finish(const Slices<A>& matrix, std::int64_t first, const Vectors<T>& v) const {
    if (matrix.order == nullptr && first + slice_rows <= matrix.rows) {
#pragma GCC unroll 8
      for (int p = 0; p < parts; ++p) finish_lanes<V>(v, first + p * V::lanes, part[p], V::all);
      return;
    }
    T each[slice_rows];
#pragma GCC unroll 8
    for (int p = 0; p < parts; ++p) V::store(each + p * V::lanes, part[p], V::all);
    const std::int64_t count = matrix.rows - first < slice_rows ? matrix.rows - first : slice_rows;
    const std::int64_t window = first - first % sort_window;
    for (std::int64_t k = 0; k < count; ++k) {
      finish_one<V>(v, matrix.order != nullptr ? window + matrix.order[first + k] : first + k,
                    each[k]);
    }
  }
};

template <class V, class A, class T>
ROWFOLD_FLATTEN void slices(const Slices<A>& given, std::int64_t first, std::int64_t last,
                            const Vectors<T>& vectors) {
  const ClearUpperHalves<V> on_return;
  const Slices<A> matrix = given;  // Copies that no store to y can alias.
  const Vectors<T> v = vectors;
  for (std::int64_t index = first; index < last; ++index) {
    const auto& slice = matrix.slices[index];
    SliceSums<V> sums;
    switch (static_cast<ColumnForm>(slice.form)) {
      case ColumnForm::diagonal:
        sums.add_steps(matrix, slice, [&](std::int64_t, int base, int p, unsigned mask) {
          return V::load(v.x + base + p * V::lanes, mask);
        });
        break;
      case ColumnForm::narrow:
        sums.template add_stored_steps<std::uint16_t>(matrix, slice, v.x);
        break;
      case ColumnForm::wide:
        sums.template add_stored_steps<int>(matrix, slice, v.x);
        break;
    }
    sums.finish(matrix, index * slice_rows, v);
  }
}

}  // namespace rowfold::detail::simd
