// team-per-row on the dense blocks that A is found to have. A few lanes share a group of equal
// rows. A lane takes whole columns, so one index and one element of x serve all the rows. It reads
// A's own values.
#pragma once

#include <rowfold/detail/kernels/blocks/found_blocks.hpp>
#include <rowfold/detail/kernels/kernel.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail {

/// Taller groups need more registers, and were no faster.
inline constexpr int tallest_team_group = 3;

template <class Scalar, class Ops>
struct TeamPerGroupKernel {
  using Y = typename Ops::Y;
  static constexpr int tallest = tallest_team_group;
  /// The columns that a lane loads for at once: as many as 64 registers hold.
  static constexpr int batch = sizeof(Y) <= 8 ? 4 : 2;
  using Sums = Run<Y, tallest>;

  FoundBlocks found;
  const Scalar* values;
  int team_shift;
  Ops ops;
  /// A reciprocal in 31 bits, which divides a place in a row of under 2^28 entries exactly.
  std::uint32_t per_width =
      static_cast<std::uint32_t>(divide_up(std::int64_t{1} << 31, found.width));

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Warp& warp, std::int64_t task) const {
    const int team = 1 << team_shift;
    PerLane<Sums, Warp> sums{};
    PerLane<int, Warp> rows;  // The row whose sum a lane ends up with, if any.
    for (int lane : warp) {
      const std::int64_t index = (task * Warp::lanes + lane) >> team_shift;
      const int part = lane & (team - 1);
      rows[lane] = -1;
      if (index >= found.group_count()) continue;
      const simd::Group group = load(found.groups(index)), next = load(found.groups(index + 1));
      if (group.row + part < next.row) rows[lane] = group.row + part;
      add_columns(group, next, part, team, sums[lane]);
    }
    const PerLane<Y, Warp> totals = fold(warp, sums, team);
    for (int lane : warp) {
      if (rows[lane] >= 0) ops.finish(rows[lane], 0, totals[lane]);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION int block_of(int place) const {
    return static_cast<int>(std::uint64_t{per_width} * static_cast<unsigned>(place) >> 31);
  }

  /// Every `team`th, from `first` on.
  KOKKOS_FORCEINLINE_FUNCTION void add_columns(simd::Group group, simd::Group next, int first,
                                               int team, Sums& sums) const {
    const int height = next.row - group.row;
    const int length = static_cast<int>(next.block - group.block) * found.width;
    const int* columns = as_base(found.columns.data() + group.block);
    const Scalar* top = as_base(values + group.value);
    ROWFOLD_UNROLL_BY_1
    for (; first < length; first += batch * team) {
      int places[batch] = {};
      Scalar a[batch][tallest] = {};
      ROWFOLD_UNROLL
      for (int k = 0; k < batch; ++k) {
        const int at = first + k * team;
        if (at < length) places[k] = load(stepped(columns, block_of(at)));
        ROWFOLD_UNROLL
        for (int i = 0; i < tallest; ++i) {
          if (at < length && i < height)
            a[k][i] = load<Reuse::never>(stepped(top, at + i * length));
        }
      }
      typename Ops::X x[batch] = {};
      ROWFOLD_UNROLL
      for (int k = 0; k < batch; ++k) {
        const int at = first + k * team;
        if (at < length) x[k] = ops.gather(places[k] + (at - block_of(at) * found.width), 0);
      }
      ROWFOLD_UNROLL
      for (int k = 0; k < batch; ++k) {
        ROWFOLD_UNROLL
        for (int i = 0; i < tallest; ++i) sums[i] += ops.times(a[k][i], x[k]);
      }
    }
  }

  /// Leaves the total of row i in a team's lane i. In each of the first two exchanges, a lane hands
  /// half of its rows to the other.
  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION static PerLane<Y, Warp> fold(const Warp& warp,
                                                           const PerLane<Sums, Warp>& sums,
                                                           int team) {
    const auto exchange = [&](int distance, auto first, auto second) {
      PerLane<Y, Warp> given, kept;
      for (int lane : warp) {
        given[lane] = (lane & distance) != 0 ? first(lane) : second(lane);
        kept[lane] = (lane & distance) != 0 ? second(lane) : first(lane);
      }
      for (int lane : warp) kept[lane] += warp.read(given, lane ^ distance);
      return kept;
    };
    const auto row = [&](int i) { return [&sums, i](int lane) { return sums[lane][i]; }; };
    const auto upper = exchange(1, row(0), row(1)),
               lower = exchange(1, row(2), [](int) { return Y(0); });
    auto totals = exchange(
        2, [&](int lane) { return upper[lane]; }, [&](int lane) { return lower[lane]; });
    ROWFOLD_UNROLL_BY_1
    for (int distance = 4; distance < team; distance *= 2) {
      const auto parts = totals;
      for (int lane : warp) totals[lane] += warp.read(parts, lane ^ distance);
    }
    return totals;
  }
};

/// For rows of under 2^28 entries, whose values lie in order.
struct TeamPerGroup : Kernel {
  static constexpr KernelTraits traits{
      "team-per-row", int_columns | deterministic | fuses | tallies | for_gpus, "groups"};
  static constexpr int tallest = tallest_team_group;

  /// A power of two, from four up to a warp's.
  int lanes = 8;

  template <class Exec, class Matrix>
  using Form = BlocksForm<Exec, Matrix>;

  template <class Exec, class Matrix, class Ops>
  std::int64_t fused_tasks(const Exec&, const Matrix&, const Form<Exec, Matrix>& form,
                           const Ops&) const {
    return divide_up(form.found.group_count() * lanes, Backend<Exec>::lanes);
  }

  template <class Exec, class Matrix, class Ops>
  void apply(const Exec& exec, const Matrix& A, const Form<Exec, Matrix>& form,
             const Ops& ops) const {
    static const std::string label = "rowfold::team-per-row::groups";
    using Functor = TeamPerGroupKernel<typename Matrix::Scalar, Ops>;
    constexpr int resident = sizeof(typename Ops::Y) <= 4 ? 1536 : 1024;
    for_each_warp<resident>(label, exec, fused_tasks(exec, A, form, ops),
                            tallied(Functor{form.found, A.values.data() + A.first,
                                            highest_bit(static_cast<unsigned>(lanes)), ops}));
  }
};

}  // namespace rowfold::detail
