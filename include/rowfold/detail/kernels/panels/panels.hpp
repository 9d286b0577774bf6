// panels: for scattered columns, where a row's every entry costs a whole cache sector of x.
//
// A panel is a block of rows whose sums fit in a team's scratch. Its entries are packed in column
// order, so that the team reads x nearly in order and scatters into scratch instead. Each team
// takes an equal share of the packed entries, and adds its sums to y with atomics.
#pragma once

#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/kernels/panels/panel_data.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace rowfold::detail {

/// Sums slots [first_slot, first_slot + slots) of every panel, for one vector.
template <class Matrix, class Ops>
struct PanelsKernel {
  using Data = PanelData<Matrix>;
  using Y = typename Ops::Y;
  static constexpr int batch = sizeof(Y) > 8 ? 4 : 8;

  Data data;
  Ops ops;
  unsigned first_slot, slots;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    Y* sums = team_scratch<Y>(team, static_cast<int>(slots * sizeof(Y)));
    for (unsigned slot = team.team_rank(); slot < slots; slot += team.team_size())
      sums[slot] = Y(0);

    const auto nnz = static_cast<std::int64_t>(data.words.extent(0));
    const std::int64_t share =
        divide_up(nnz, static_cast<std::int64_t>(data.first_cells.extent(0)));
    const std::int64_t end = lesser((team.league_rank() + 1) * share, nnz);
    std::int64_t next = team.league_rank() * share;
    for (std::int64_t cell = load(data.first_cells(team.league_rank())); next < end;) {
      while (load(data.cells(cell + 1)) <= next) ++cell;
      const std::int64_t panel = cell / data.strips;
      team.team_barrier();
      for (; next < end && cell < (panel + 1) * data.strips; ++cell) {
        const std::int64_t stop = lesser(load(data.cells(cell + 1)), end);
        if (stop == next) continue;
        add_entries(team, next, static_cast<int>(stop - next),
                    (cell - panel * data.strips) << Data::strip_bits, sums);
        next = stop;
      }
      team.team_barrier();
      flush(team, panel, sums);
    }
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void add_entries(const Team& team, std::int64_t first, int count,
                                               std::int64_t first_column, Y* sums) const {
    if constexpr (!Backend<typename Team::execution_space>::gpu) {
      if (team.team_size() == 1) return add_entries_alone(first, count, first_column, sums);
    }
    // Starting at a multiple of 32 keeps each warp's loads within whole cache lines.
    const int skipped = static_cast<int>(first % 32);
    const std::uint32_t* words = as_base(data.words.data() + (first - skipped));
    const auto* values = as_base(data.packed.values.data() + (first - skipped));
    auto x = ops.x.from(first_column, 0);
    x.data = as_base(x.data);
    const int threads = team.team_size();
    const int end = skipped + count;
    for (int i = team.team_rank(); i < end; i += batch * threads) {
      std::uint32_t word[batch];
      typename Matrix::Scalar value[batch];
      Y terms[batch];
      ROWFOLD_UNROLL
      for (int k = 0; k < batch; ++k) {  // Places outside the range repeat an entry within it.
        const int entry = greater(lesser(i + k * threads, end - 1), skipped);
        word[k] = load<Reuse::never>(words[entry]);
        value[k] = load<Reuse::never>(values[entry]);
      }
      ROWFOLD_UNROLL
      for (int k = 0; k < batch; ++k) {
        terms[k] = ops.times(value[k], load(x(static_cast<int>(word[k] >> slot_bits), 0)));
      }
      ROWFOLD_UNROLL
      for (int k = 0; k < batch; ++k) {
        const unsigned slot = (word[k] & ((1U << slot_bits) - 1)) - first_slot;
        const bool inside =
            static_cast<unsigned>(i + k * threads - skipped) < static_cast<unsigned>(count);
        if (inside && slot < slots) add_within(team, sums[slot], terms[k]);
      }
    }
  }

  /// A CPU's thread, which holds all of a panel's slots. It overlaps its loads without batches.
  KOKKOS_FUNCTION void add_entries_alone(std::int64_t first, int count, std::int64_t first_column,
                                         Y* sums) const {
    constexpr int group = 8, stream_ahead = 512;
    const Ops own = ops;  // A copy that no store to a sum can alias.
    const std::uint32_t* words = data.words.data() + first;
    const auto* values = data.packed.values.data() + first;
    const auto x = own.x.from(first_column, 0);
    const auto add = [&](int i) {
      sums[words[i] & ((1U << slot_bits) - 1)] += own.times(values[i], x(words[i] >> slot_bits, 0));
    };
    int i = 0;
    for (; i + stream_ahead < count; i += group) {
      prefetch(words + i + stream_ahead);
      prefetch(values + i + stream_ahead);
      for (int k = 0; k < group; ++k) add(i + k);
    }
    for (; i < count; ++i) add(i);
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void flush(const Team& team, std::int64_t panel, Y* sums) const {
    const std::int64_t first = panel * data.panel_slots + first_slot;
    const auto* rows = data.slot_rows.data() + first;
    const auto count = static_cast<int>(
        lesser<std::int64_t>(slots, static_cast<std::int64_t>(data.slot_rows.extent(0)) - first));
    const int threads = team.team_size();
    for (int i = team.team_rank(); i < count; i += batch * threads) {
      typename Matrix::Index row[batch];
      ROWFOLD_UNROLL
      for (int k = 0; k < batch; ++k) row[k] = load(rows[lesser(i + k * threads, count - 1)]);
      ROWFOLD_UNROLL
      for (int k = 0; k < batch; ++k) {
        const int slot = i + k * threads;
        if (slot >= count || is_zero(sums[slot])) continue;
        ops.add(row[k], 0, sums[slot]);
        sums[slot] = Y(0);
      }
    }
  }
};

template <class Exec, class Matrix>
class Built<Panels, Exec, Matrix> : public Kernel {
  using Data = PanelData<Matrix>;

 public:
  static std::size_t bytes_needed(const Statistics& statistics, const Panels& parameters) {
    const std::int64_t most_slots =
        statistics.rows - statistics.empty_rows +
        (statistics.longest > Data::entries_per_slot ? statistics.nnz / Data::entries_per_slot : 0);
    return bytes_of(
        [&](Carver& carve) { Data().lay_out(carve, statistics, parameters, most_slots); });
  }

  Built(const Exec& exec, const Matrix& A, const Statistics& statistics, const Panels& parameters)
      : teams_(parameters.teams) {
    Array<std::int64_t> first_slots;
    const Storage<Exec> temporary(exec, "rowfold::panels::slots",
                                  [&](Carver& carve) { carve(first_slots, A.rows + 1); });
    const std::int64_t slots = count_slots<Matrix>(exec, A.graph(), first_slots);
    storage_ = {exec, "rowfold::panels",
                [&](Carver& carve) { data_.lay_out(carve, statistics, parameters, slots); }};
    fill_panels(exec, A, first_slots, data_);
    refresh(exec, A.values);
  }

  std::size_t bytes() const { return storage_.bytes(); }

  void refresh(const Exec& exec, Array<const typename Matrix::Scalar> live) const {
    data_.packed.refresh(exec, live);
  }

  /// Sums of a wider type than the panels were cut for take more than one launch.
  template <class Ops>
  void apply(const Exec& exec, const Matrix&, const Ops& ops) const {
    constexpr int threads = 512;
    using Policy = Kokkos::TeamPolicy<Exec, Residency<threads, 1024>>;
    static const std::string label = "rowfold::panels";
    constexpr int sum_bytes = sizeof(typename Ops::Y);
    scale(exec, ops);
    const auto panel_slots = static_cast<unsigned>(data_.panel_slots);
    const unsigned fit = Backend<Exec>::gpu
                             ? lesser<unsigned>(panel_slots, max_scratch_bytes / sum_bytes)
                             : panel_slots;
    const auto policy = leaving_cache(
        with_scratch(Policy(exec, teams_, team_size(exec, threads)), fit * sum_bytes));
    for (unsigned first = 0; first < panel_slots; first += fit) {
      const PanelsKernel<Matrix, Ops> functor{data_, ops, first, lesser(fit, panel_slots - first)};
      launch(label, policy, functor);
    }
  }

 private:
  int teams_;
  Data data_;
  Storage<Exec> storage_;
};

}  // namespace rowfold::detail
