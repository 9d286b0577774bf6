// Sums a lane's row of a slice for one vector, where every step has a value for every lane.
//
// With few bytes to read, a product is bound by its instructions. So each number of steps up to a
// batch has straight code of its own, and a short row takes one trip to memory.
#pragma once

#include <rowfold/detail/kernels/sliced/sliced_pattern.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <type_traits>

namespace rowfold::detail {

template <ColumnForm form, class Sliced, class Ops, class Values>
class PaddedLane {
  using Mask = typename Sliced::Mask;
  using Stored = std::conditional_t<form == ColumnForm::narrow, std::uint16_t, int>;
  using Y = typename Ops::Y;
  /// As many steps as 40 registers hold. Fewer spare a build that only plays a GPU much compiling.
  static constexpr int batch = ROWFOLD_DETAIL_EMULATES_GPU ? 2 : sizeof(Y) <= 8 ? 5 : 3;

 public:
  KOKKOS_FORCEINLINE_FUNCTION PaddedLane(const Sliced& pattern, const typename Sliced::Slice& slice,
                                         int lane, const Ops& ops, Values source)
      : ops_(ops),
        source_(source),
        own_bit_(Mask(1) << lane),
        lane_(lane),
        steps_(pattern.steps.data() + slice.first_step) {
    if (form == ColumnForm::diagonal) return;
    stored_ = as_base(pattern.template columns_of<const Stored>(slice) +
                      (count_bits(slice.leaders & (own_bit_ * 2 - 1)) - 1));
    stored_bytes_ = count_bits(slice.leaders) * int{sizeof(Stored)};
  }

  /// There is at least one step.
  KOKKOS_FORCEINLINE_FUNCTION Y sum(int steps) {
    ROWFOLD_UNROLL_BY_1
    for (; steps > batch; steps -= batch) {
      add<batch>();
      steps_ += batch;
      if (form != ColumnForm::diagonal) stored_ = &ahead_of(stored_, batch, stored_bytes_);
      source_.advance(batch);
    }
    add_last<batch>(steps);
    return sum_;
  }

 private:
  template <int Most>
  KOKKOS_FORCEINLINE_FUNCTION void add_last(int steps) {
    if constexpr (Most > 1) {
      if (steps < Most) return add_last<Most - 1>(steps);
    }
    add<Most>();
  }

  /// All the loads of a kind start before any is waited for. Without the barriers the compiler
  /// would save registers by waiting between them.
  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION void add() {
    typename Sliced::Step step[Count];
    int offsets[Count];
    decltype(source_.take(0)) taken[Count];
    ROWFOLD_UNROLL
    for (int k = 0; k < Count; ++k) {
      step[k] = load(steps_[k]);
      offsets[k] = form == ColumnForm::diagonal
                       ? lane_
                       : load<Reuse::never>(ahead_of(stored_, k, stored_bytes_));
      taken[k] = source_.take(k);
    }
    gpu::sync_warp();
    // An idle lane reads x(0) and drops it, which takes fewer instructions than to skip the load.
    bool active[Count];
    typename Ops::X x[Count];
    ROWFOLD_UNROLL
    for (int k = 0; k < Count; ++k) {
      active[k] = (step[k].mask & own_bit_) != 0;
      x[k] = ops_.gather(active[k] ? step[k].base + offsets[k] : 0, 0);
    }
    gpu::sync_warp();
    ROWFOLD_UNROLL
    for (int k = 0; k < Count; ++k) {
      const Y next = sum_ + ops_.times(source_.value(taken[k]), x[k]);
      if (active[k]) sum_ = next;
    }
  }

  const Ops& ops_;
  Values source_;
  Mask own_bit_;
  int lane_;
  const typename Sliced::Step* steps_;
  const Stored* stored_ = nullptr;
  int stored_bytes_ = 0;
  Y sum_ = Y(0);
};

/// Every lane must call, even one past the last row.
template <class Sliced, class Ops, class Values>
KOKKOS_FORCEINLINE_FUNCTION typename Ops::Y sum_padded_lane(const Sliced& pattern,
                                                            const typename Sliced::Slice& slice,
                                                            int lane, const Ops& ops,
                                                            Values source) {
  const auto steps = static_cast<int>(slice.steps);
  if (steps == 0) return typename Ops::Y(0);
  const auto form = static_cast<ColumnForm>(slice.form);
  if (form == ColumnForm::diagonal)
    return PaddedLane<ColumnForm::diagonal, Sliced, Ops, Values>(pattern, slice, lane, ops, source)
        .sum(steps);
  if (form == ColumnForm::narrow)
    return PaddedLane<ColumnForm::narrow, Sliced, Ops, Values>(pattern, slice, lane, ops, source)
        .sum(steps);
  return PaddedLane<ColumnForm::wide, Sliced, Ops, Values>(pattern, slice, lane, ops, source)
      .sum(steps);
}

}  // namespace rowfold::detail
