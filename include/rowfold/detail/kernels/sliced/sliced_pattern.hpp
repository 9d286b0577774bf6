// A pattern cut into slices of one warp's rows, each in the narrowest form that fits it.
#pragma once

#include <rowfold/detail/backend/memory.hpp>
#include <rowfold/detail/core/formats.hpp>
#include <rowfold/detail/core/scalars.hpp>
#include <rowfold/detail/core/storage.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <type_traits>

namespace rowfold::detail {

template <int Lanes>
struct SlicedPattern {
  using Mask = std::conditional_t<Lanes <= 32, std::uint32_t, std::uint64_t>;
  static constexpr int lanes = Lanes;
  static constexpr std::int64_t max_steps = std::int64_t{1} << 28;
  using Slice = BasicSlice<Mask>;
  using Step = SliceStep<Mask>;

  Array<Slice> slices;
  Array<std::uint8_t> order;  ///< The row in each place of a window. Empty if rows are not sorted.
  Array<Step> steps;
  Array<char> columns;  ///< By slice, then by step, then by leader.

  KOKKOS_FORCEINLINE_FUNCTION bool sorted() const { return order.size() > 0; }

  KOKKOS_FUNCTION std::int64_t places() const { return steps.size() * Lanes; }

  /// What a step's columns take.
  KOKKOS_FORCEINLINE_FUNCTION static int stored_bytes(ColumnForm form, Mask leaders) {
    if (form == ColumnForm::diagonal) return 0;
    return count_bits(leaders) * static_cast<int>(form == ColumnForm::narrow ? 2 : sizeof(int));
  }

  /// Past the last row, it gives a number that is past it too.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t row_at(std::int64_t place) const {
    return sorted() ? (place & ~std::int64_t{sort_window - 1}) + load(order(place)) : place;
  }

  /// Asks for the start of a slice's steps and columns, which would else arrive batch by batch.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_indices(const Slice& slice, int lane) const {
    const auto count = static_cast<int>(slice.steps);
    if (lane * 4 < count) prefetch(&steps(slice.first_step + lane * 4));
    if (static_cast<ColumnForm>(slice.form) == ColumnForm::diagonal) return;
    if (lane * 32 < std::int64_t{count} * count_bits(slice.leaders)) {
      prefetch(columns_of<std::uint16_t>(slice) + lane * 32);
    }
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T* columns_of(const Slice& slice) const {
    return reinterpret_cast<T*>(columns.data() + std::int64_t{slice.first_unit} * column_unit);
  }
};

/// A lane's values where every step has one for every lane, zero if the lane sits out.
template <class Scalar, int Lanes>
struct PaddedValues {
  static constexpr bool padded = true;
  const Scalar* next;

  KOKKOS_FORCEINLINE_FUNCTION Scalar take(int k) const {
    return load<Reuse::never>(next[k * Lanes]);
  }
  /// What was taken may be a code for it.
  KOKKOS_FORCEINLINE_FUNCTION static Scalar value(const Scalar& taken) { return taken; }
  KOKKOS_FORCEINLINE_FUNCTION void advance(int steps) { next += steps * Lanes; }
};

/// A lane's values with none for the steps it sits out. `read` turns an element into a value.
template <class Element, class Read>
struct RowValues {
  static constexpr bool padded = false;
  const Element* next;
  Read read;

  KOKKOS_FORCEINLINE_FUNCTION auto take(int) { return read(*next++); }
  KOKKOS_FORCEINLINE_FUNCTION void advance(int) {}
};

template <class Element, class Read>
KOKKOS_FORCEINLINE_FUNCTION RowValues<Element, Read> row_values(const Element* first, Read read) {
  return {first, read};
}

template <ColumnForm form, int Batch, class Sliced, class Ops, class Values>
KOKKOS_FORCEINLINE_FUNCTION void sum_lane(const Sliced& pattern,
                                          const typename Sliced::Slice& slice, int lane,
                                          const Ops& ops, Values source,
                                          typename Ops::Y (&sums)[Ops::width]) {
  using Mask = typename Sliced::Mask;
  using Stored = std::conditional_t<form == ColumnForm::narrow, std::uint16_t, int>;
  using Scalar = decltype(source.take(0));

  const Mask own_bit = Mask(1) << lane;
  const int leaders = count_bits(slice.leaders);
  const auto* steps = pattern.steps.data() + slice.first_step;
  const Stored* stored = nullptr;  // A pattern of diagonals alone has no array of columns.
  if (form != ColumnForm::diagonal && slice.steps > 0) {
    stored = pattern.template columns_of<const Stored>(slice) +
             (count_bits(slice.leaders & (own_bit * 2 - 1)) - 1);
  }
  for (auto left = static_cast<int>(slice.steps); left > 0; left -= Batch) {
    // A batch's loads all start before any is waited for.
    Scalar values[Batch] = {};
    typename Sliced::Step step[Batch] = {};
    int offsets[Batch] = {};
    ROWFOLD_UNROLL
    for (int k = 0; k < Batch; ++k) {
      if (k >= left) continue;
      step[k] = load(steps[k]);
      if (form != ColumnForm::diagonal) offsets[k] = load<Reuse::never>(stored[k * leaders]);
      if (Values::padded) values[k] = source.take(k);
    }
    ROWFOLD_UNROLL
    for (int k = 0; k < Batch; ++k) {
      if (!Values::padded && (step[k].mask & own_bit) != 0) values[k] = source.take(k);
      offsets[k] = step[k].base + (form == ColumnForm::diagonal ? lane : offsets[k]);
    }
    ops.for_each_vector([&](int vector) {
      typename Ops::X x[Batch] = {};
      ROWFOLD_UNROLL
      for (int k = 0; k < Batch; ++k) {
        if ((step[k].mask & own_bit) != 0) x[k] = ops.gather(offsets[k], vector);
      }
      ROWFOLD_UNROLL
      for (int k = 0; k < Batch; ++k) sums[vector] += ops.times(values[k], x[k]);
    });
    steps += Batch;
    if (form != ColumnForm::diagonal) stored += Batch * leaders;
    source.advance(Batch);
  }
}

/// Computes one lane's row, and writes it to y.
template <int Batch, class Sliced, class Ops, class Values>
KOKKOS_FORCEINLINE_FUNCTION void multiply_lane(const Sliced& pattern,
                                               const typename Sliced::Slice& slice, int lane,
                                               std::int64_t row, const Ops& ops, Values source) {
  typename Ops::Y sums[Ops::width] = {};
  switch (static_cast<ColumnForm>(slice.form)) {
    case ColumnForm::diagonal:
      sum_lane<ColumnForm::diagonal, Batch>(pattern, slice, lane, ops, source, sums);
      break;
    case ColumnForm::narrow:
      sum_lane<ColumnForm::narrow, Batch>(pattern, slice, lane, ops, source, sums);
      break;
    case ColumnForm::wide:
      sum_lane<ColumnForm::wide, Batch>(pattern, slice, lane, ops, source, sums);
      break;
  }
  ops.for_each_vector([&](int vector) { ops.finish(row, vector, sums[vector]); });
}

}  // namespace rowfold::detail
