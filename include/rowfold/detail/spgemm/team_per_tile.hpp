// team-per-tile: a team takes a tile of consecutive rows with a few hundred entries in all, so that
// its lanes are busy however short or uneven the rows are.
//
// Dense sums for so many rows would not fit in scratch. So C's pattern comes first, from a bit for
// each column. Its values are then summed just as C lays them out, and a term finds its place by a
// search among its row's columns.
#pragma once

#include <rowfold/detail/backend/gpu.hpp>
#include <rowfold/detail/matrix/spans.hpp>
#include <rowfold/detail/parallel/launch.hpp>
#include <rowfold/detail/spgemm/factors.hpp>
#include <rowfold/detail/spgemm/teams.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail::thin {

template <class Matrix>
struct TileWork {
  Factors<Matrix> factors;
  Output<Matrix> C;
  int entry_shift;  ///< 2^entry_shift lanes share an entry of A, and read B's row side by side.

  /// Calls `visit(row, i, over_b)` for each entry i of these rows, which count from 0.
  template <class Lanes, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_entry(const Lanes& lanes, Interval rows,
                                                  Visit visit) const {
    const Matrix& A = factors.A;
    using Offset = typename Matrix::Offset;
    const Offset* const starts = A.row_map.data() + rows.begin;
    const auto count = static_cast<int>(rows.end - rows.begin);
    const std::int64_t begin = A.row_begin(rows.begin), end = A.row_begin(rows.end);
    const int sharers = 1 << entry_shift;
    for (int lane : lanes.warp) {
      const Stride own = lanes.stride(lane);
      for (std::int64_t i = begin + (own.first >> entry_shift); i < end;
           i += own.step >> entry_shift) {
        const auto started = [&](int row) { return load(starts[row]) <= static_cast<Offset>(i); };
        visit(last_where(0, count, started), i, Stride{own.first & (sharers - 1), sharers});
      }
    }
  }
};

/// A team's scratch for marks: where the next chunk starts, then words, then a count for each row.
struct TileMarks {
  using Word = std::uint32_t;
  static constexpr int most_bytes = 24 * 1024;

  int columns;
  int row_shift = 0;  ///< A row has 2^row_shift words.
  int rows = 1;       ///< Several only if one chunk holds all of B's columns.

  TileMarks(const Schedule& schedule, std::int64_t width) : columns(schedule.counting_chunk) {
    while (32 << row_shift < columns) ++row_shift;
    if (columns >= width) rows = greater(lesser(schedule.span, most_bytes / row_bytes()), 1);
  }

  KOKKOS_FORCEINLINE_FUNCTION int row_bytes() const { return (4 << row_shift) + 4; }
  KOKKOS_FORCEINLINE_FUNCTION int bytes() const { return 16 + rows * row_bytes(); }
};

/// Leaves the rows' lengths in C's row_map, or with `Lists` writes their columns.
template <class Matrix, bool Lists>
struct MarkTile : TileWork<Matrix> {
  using Word = TileMarks::Word;
  static constexpr const char* name = Lists ? "list" : "count";

  TileMarks layout;

  MarkTile(const TileWork<Matrix>& work, const Schedule& schedule)
      : TileWork<Matrix>(work), layout(schedule, work.factors.B.cols) {}

  KOKKOS_FORCEINLINE_FUNCTION int bytes() const { return layout.bytes(); }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, Interval tile,
                                              char* scratch) const {
    for (std::int64_t first = tile.begin; first < tile.end; first += layout.rows) {
      take_rows(lanes, {first, lesser(first + layout.rows, tile.end)}, scratch);
    }
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void take_rows(const Lanes& lanes, Interval rows,
                                             char* scratch) const {
    auto* const next = reinterpret_cast<std::int64_t*>(scratch);
    auto* const words = reinterpret_cast<Word*>(scratch + 16);
    auto* const lengths = reinterpret_cast<int*>(words + (layout.rows << layout.row_shift));
    const std::int64_t width = this->factors.B.cols;
    const auto count = static_cast<int>(rows.end - rows.begin);
    const int share = (count + lanes.team.team_size() - 1) / lanes.team.team_size();
    const int own_first = lesser(lanes.team.team_rank() * share, count);
    const int own_end = lesser(own_first + share, count);
    std::int64_t position = Lists ? this->C.position(rows.begin + own_first) : 0;

    for (Chunk chunk{0, layout.columns}; chunk.first < width;) {
      lanes.for_each(count << layout.row_shift, [&](int word) { words[word] = 0; });
      if (!Lists) lanes.for_each(count, [&](int row) { lengths[row] = 0; });
      if (lanes.leads()) *next = width;
      lanes.team.team_barrier();

      this->for_each_entry(lanes, rows, [&](int row, std::int64_t i, Stride over_b) {
        Word* const own = words + (row << layout.row_shift);
        int fresh = 0;
        const std::int64_t beyond = this->factors.template walk<false>(
            {i, i + 1}, {}, over_b, chunk, [&](unsigned slot, const auto&) {
              const Word bit = Word{1} << slot % 32;
              fresh += (set_bits_within(lanes.team, own[slot / 32], bit) & bit) == 0 ? 1 : 0;
            });
        if (!Lists && fresh > 0) add_within(lanes.team, lengths[row], fresh);
        if (beyond < width) Kokkos::atomic_fetch_min(next, beyond);
      });
      lanes.team.team_barrier();

      if constexpr (Lists) {
        position = list_columns(lanes.warp, words + (own_first << layout.row_shift),
                                (own_end - own_first) << layout.row_shift, chunk, position);
      } else {
        lanes.for_each(count, [&](int row) {
          auto& length = this->C.row_map(rows.begin + row);
          length =
              static_cast<typename Matrix::Offset>((chunk.first > 0 ? length : 0) + lengths[row]);
        });
      }
      chunk.first = *next;
      lanes.team.team_barrier();
    }
  }

  /// Writes the marked columns of whole rows from `position` on, and returns where they end.
  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t list_columns(const Warp& warp, const Word* words,
                                                        int count, Chunk chunk,
                                                        std::int64_t position) const {
    for (int first = 0; first < count; first += Warp::lanes) {
      PerLane<Word, Warp> bits;
      PerLane<int, Warp> ends;
      for (int lane : warp) {
        bits[lane] = first + lane < count ? words[first + lane] : 0;
        ends[lane] = count_bits(bits[lane]);
      }
      warp.accumulate(ends);
      for (int lane : warp) {
        const std::int64_t base =
            chunk.first + ((first + lane) & ((1 << layout.row_shift) - 1)) * 32;
        auto* column = this->C.entries.data() + position + ends[lane] - count_bits(bits[lane]);
        for (Word left = bits[lane]; left != 0; left &= left - 1) {
          *column++ = static_cast<typename Matrix::Ordinal>(base + lowest_bit(left));
        }
      }
      position += warp.read(ends, Warp::lanes - 1);
    }
    return position;
  }
};

/// Writes C's values, `window` of them at a time.
template <class Matrix>
struct SumTile : TileWork<Matrix> {
  using Scalar = typename Matrix::Scalar;
  using Ordinal = typename Matrix::Ordinal;
  using TileWork<Matrix>::C;
  static constexpr const char* name = "sum";

  int window;

  SumTile(const TileWork<Matrix>& work, const Schedule& schedule)
      : TileWork<Matrix>(work), window(schedule.chunk) {}

  KOKKOS_FORCEINLINE_FUNCTION int sum_bytes() const {
    return padded_scratch(window * sizeof(Scalar));
  }
  KOKKOS_FORCEINLINE_FUNCTION int bytes() const {
    return sum_bytes() + window * static_cast<int>(sizeof(Ordinal));
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, Interval rows,
                                              char* scratch) const {
    auto* const sums = reinterpret_cast<Scalar*>(scratch);
    auto* const columns = reinterpret_cast<Ordinal*>(scratch + sum_bytes());
    const Matrix &A = this->factors.A, &B = this->factors.B;
    const std::int64_t end = C.position(rows.end);
    for (std::int64_t first = C.position(rows.begin); first < end; first += window) {
      const std::int64_t stop = lesser(first + window, end);
      const auto count = static_cast<int>(stop - first);
      lanes.for_each(count, [&](int k) {
        start_copy(columns[k], C.entries(first + k));
        sums[k] = Scalar(0);
      });
      await_copies();
      lanes.team.team_barrier();

      const auto place_of = [&](int row) {
        return static_cast<int>(lesser(greater(C.position(rows.begin + row), first), stop) - first);
      };
      this->for_each_entry(lanes, rows, [&](int row, std::int64_t i, Stride over_b) {
        const auto b_row = A.column(i);
        const Scalar factor = load(A.values(i));
        const std::int64_t b_begin = B.row_begin(b_row), b_end = B.row_end(b_row);
        const int low = place_of(row), places = place_of(row + 1) - low;
        if (places == 0) return;
        for (std::int64_t k = b_begin + over_b.first; k < b_end; k += over_b.step) {
          const Ordinal column = load(B.entries(k));
          const Scalar term = factor * load(B.values(k));
          const int place = last_where(low, places, [&](int at) { return columns[at] <= column; });
          if (columns[place] == column) add_within(lanes.team, sums[place], term);
        }
      });
      lanes.team.team_barrier();
      lanes.for_each(count, [&](int k) { C.values(first + k) = sums[k]; });
    }
  }
};

template <class Warp, class Work>
struct TileKernel {
  Work work;
  std::int64_t span, tiles, shortest_cut;

  KOKKOS_FORCEINLINE_FUNCTION int bytes() const { return work.bytes() + int{sizeof(Interval)}; }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const TeamLanes<Team, Warp> lanes{team};
    char* const scratch = team_scratch<char>(team, bytes());
    auto* const ends = reinterpret_cast<std::int64_t*>(scratch);
    const auto& A = work.factors.A;
    const std::int64_t first_entry = A.row_begin(0);
    for (std::int64_t tile = team.league_rank(); tile < tiles; tile += team.league_size()) {
      for (int end = team.team_rank(); end < 2; end += team.team_size()) {
        const std::int64_t row = first_where(lanes.warp, 0, A.rows, [&](std::int64_t candidate) {
          return candidate + A.row_end(candidate) - first_entry >= (tile + end) * span;
        });
        if (lanes.warp.own_lane == 0) ends[end] = row;
      }
      team.team_barrier();
      Interval rows{ends[0], ends[1]};
      team.team_barrier();
      // A row belongs to the tile in which it ends, so only the first can be longer than a tile.
      if (!rows.empty() && A.row_length(rows.begin) >= shortest_cut) ++rows.begin;
      if (!rows.empty()) work(lanes, rows, scratch + sizeof(Interval));
    }
  }
};

/// Runs MarkTile or SumTile over all rows that are not cut.
template <class Work, class Exec, class Matrix>
void run_on_tiles(const Exec& exec, const Factors<Matrix>& factors, const Output<Matrix>& C,
                  const Choice& choice) {
  using Warp = WarpOf<Exec>;
  static const std::string label = std::string("rowfold::spgemm::tiles::") + Work::name;
  const Schedule& schedule = choice.rows;
  const std::int64_t tiles = divide_up(factors.A.rows + factors.A.nnz(), schedule.span);
  const TileKernel<Warp, Work> kernel{Work({factors, C, schedule.entry_shift}, schedule),
                                      schedule.span, tiles, choice.shortest_cut()};
  launch_teams(label, exec, lesser<std::int64_t>(schedule.most_teams, tiles),
               team_size(exec, schedule.team_size), Warp::native ? Warp::lanes : 1, kernel.bytes(),
               kernel);
}

}  // namespace rowfold::detail::thin
