// team-per-row and warp-per-entry: a team sums a row in scratch with atomics, and marks the columns
// in bits. Its warps then each compact a range of the marks, and write it out.
//
// The two differ in how they read. In team-per-row each lane takes an entry of A and walks B's row
// alone. In warp-per-entry a warp takes the entry, and its lanes read B's row side by side.
#pragma once

#include <rowfold/detail/backend/gpu.hpp>
#include <rowfold/detail/parallel/launch.hpp>
#include <rowfold/detail/parallel/warp.hpp>
#include <rowfold/detail/spgemm/factors.hpp>
#include <rowfold/detail/spgemm/teams.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail::thin {

/// What one warp found in a chunk.
struct alignas(16) WarpTally {
  std::int64_t next;
  int count;
};

/// A team's scratch: a tally for each warp, the sums, and a word of marks for each `lanes` columns.
template <class Warp>
struct TeamScratch {
  int columns;
  int tally_bytes, sum_bytes;
  int words;

  TeamScratch(int chunk, int scalar_bytes, int warps)
      : columns(chunk),
        tally_bytes(warps * static_cast<int>(sizeof(WarpTally))),
        sum_bytes(padded_scratch(chunk * scalar_bytes)),
        words(static_cast<int>(divide_up(chunk, Warp::lanes))) {}

  KOKKOS_FORCEINLINE_FUNCTION int bytes() const {
    return tally_bytes + sum_bytes + words * static_cast<int>(sizeof(typename Warp::Mask));
  }
};

/// A worker for passes.hpp. All lanes of the team make every call together. Sums and marks are zero
/// between calls.
template <class Team, class Warp, class Matrix>
class TeamWorker : public TeamLanes<Team, Warp> {
  using Lanes = TeamLanes<Team, Warp>;
  using Lanes::for_each;
  using Lanes::team;
  using Lanes::warp;
  using Scalar = typename Matrix::Scalar;
  using Word = typename Warp::Mask;

 public:
  KOKKOS_FORCEINLINE_FUNCTION TeamWorker(const Team& member, const Factors<Matrix>& factors,
                                         TeamScratch<Warp> layout, bool warp_per_entry)
      : Lanes{member},
        factors_(factors),
        columns_(layout.columns),
        warp_per_entry_(warp_per_entry) {
    char* const scratch = team_scratch<char>(team, layout.bytes());
    tallies_ = reinterpret_cast<WarpTally*>(scratch);
    sums_ = reinterpret_cast<Scalar*>(scratch + layout.tally_bytes);
    words_ = reinterpret_cast<Word*>(scratch + layout.tally_bytes + layout.sum_bytes);
    const int share = (layout.words + team.team_size() - 1) / team.team_size();
    first_word_ = lesser(team.team_rank() * share, layout.words);
    end_word_ = lesser(first_word_ + share, layout.words);

    for_each(layout.sum_bytes > 0 ? columns_ : 0, [&](int slot) { sums_[slot] = Scalar(0); });
    for_each(layout.words, [&](int word) { words_[word] = 0; });
    team.team_barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t count(Interval entries) const {
    std::int64_t total = 0;
    for (Chunk chunk{0, columns_}; chunk.first < factors_.B.cols;) {
      const Marks marks = mark<false>(entries, chunk);
      total += marks.count;
      chunk.first = marks.next;
    }
    return total;
  }

  template <class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void multiply(Interval entries, Emit emit) const {
    std::int64_t rank = 0;
    for (Chunk chunk{0, columns_}; chunk.first < factors_.B.cols;) {
      const Marks marks = mark<true>(entries, chunk);
      compact(chunk, rank + marks.before_warp, emit);
      team.team_barrier();
      rank += marks.count;
      chunk.first = marks.next;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void refresh(Interval entries, const Output<Matrix>& C,
                                           Interval positions) const {
    while (!positions.empty()) {
      const Chunk chunk{C.column(positions.begin), columns_};
      for (int lane : warp) {
        walk<true>(lane, entries, chunk,
                   [&](unsigned slot, const Scalar& term) { add_within(team, sums_[slot], term); });
      }
      const Interval done = C.within(positions, chunk);
      team.team_barrier();
      for_each(done.end - done.begin, [&](std::int64_t k) {
        const std::int64_t position = done.begin + k;
        Scalar& sum = sums_[C.column(position) - chunk.first];
        C.values(position) = sum;
        sum = Scalar(0);
      });
      team.team_barrier();
      positions.begin = done.end;
    }
  }

 private:
  struct Marks {
    std::int64_t next;
    int count = 0;
    int before_warp = 0;  ///< The count in the words of earlier warps.
  };

  template <bool Values, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t walk(int lane, Interval entries, Chunk chunk,
                                                Visit visit) const {
    const Stride by_warp{team.team_rank(), team.team_size()};
    return factors_.template walk<Values>(entries, warp_per_entry_ ? by_warp : this->stride(lane),
                                          warp_per_entry_ ? Stride{lane, Warp::lanes} : Stride{},
                                          chunk, visit);
  }

  /// Without `Values` nothing needs the marks afterwards, so they are cleared as they are counted.
  /// The next call's first barrier keeps its tallies from overwriting those still being read.
  template <bool Values>
  KOKKOS_FORCEINLINE_FUNCTION Marks mark(Interval entries, Chunk chunk) const {
    PerLane<std::int64_t, Warp> nexts{};
    for (int lane : warp) {
      nexts[lane] = walk<Values>(lane, entries, chunk, [&](unsigned slot, const Scalar& term) {
        if (Values) add_within(team, sums_[slot], term);
        set_bits_within(team, words_[slot / Warp::lanes], Word(Word{1} << slot % Warp::lanes));
      });
    }
    team.team_barrier();

    PerLane<int, Warp> counts{};
    for (int lane : warp) {
      for (int word = first_word_ + lane; word < end_word_; word += Warp::lanes) {
        counts[lane] += count_bits(words_[word]);
        if (!Values) words_[word] = 0;
      }
    }
    Marks marks{factors_.B.cols};
    WarpTally own{marks.next, warp.sum(counts)};
    if (marks.next - chunk.first > chunk.columns) {
      own.next = warp.reduce(nexts, [](std::int64_t a, std::int64_t b) { return lesser(a, b); });
    }
    if (warp.own_lane == 0) tallies_[team.team_rank()] = own;
    team.team_barrier();

    for (int nth = 0; nth < team.team_size(); ++nth) {
      if (nth == team.team_rank()) marks.before_warp = marks.count;
      marks.count += tallies_[nth].count;
      marks.next = lesser(marks.next, tallies_[nth].next);
    }
    return marks;
  }

  /// Emits and clears this warp's columns. A word gives a bit to each lane, so stores coalesce.
  template <class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void compact(Chunk chunk, std::int64_t rank, Emit emit) const {
    for (int first = first_word_; first < end_word_; first += Warp::lanes) {
      PerLane<Word, Warp> words{};
      for (int lane : warp) {
        if (first + lane >= end_word_) continue;
        words[lane] = words_[first + lane];
        words_[first + lane] = 0;
      }
      Word marked = warp.ballot([&](int lane) { return words[lane] != 0; });
      for (; marked != 0; marked &= marked - 1) {
        const int holder = lowest_bit(marked);
        const Word bits = warp.read(words, holder);
        for (int lane : warp) {
          if (!Warp::has(bits, lane)) continue;
          const int slot = (first + holder) * Warp::lanes + lane;
          emit(rank + count_bits(bits & Warp::below(lane)), chunk.first + slot, sums_[slot]);
          sums_[slot] = Scalar(0);
        }
        rank += count_bits(bits);
      }
    }
  }

  const Factors<Matrix>& factors_;
  int columns_;
  bool warp_per_entry_;
  int first_word_, end_word_;  ///< The marks that this warp counts and compacts.
  WarpTally* tallies_;
  Scalar* sums_;
  Word* words_;
};

template <class Warp, class Matrix, class Pass>
struct TeamKernel {
  Factors<Matrix> factors;
  Pass pass;
  Shares shares;
  TeamScratch<Warp> layout;
  bool warp_per_entry;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Interval tasks = shares.of(team, factors.A);
    if (tasks.empty()) return;
    const TeamWorker<Team, Warp, Matrix> worker(team, factors, layout, warp_per_entry);
    for (std::int64_t task = tasks.begin; task < tasks.end; ++task) pass(worker, factors.A, task);
  }
};

template <class Exec, class Matrix, class Pass>
void run_team_kernel(const std::string& label, const Exec& exec, const Factors<Matrix>& factors,
                     const Pass& pass, std::int64_t tasks, const Schedule& schedule,
                     bool warp_per_entry) {
  using Warp = WarpOf<Exec>;
  using Scratch = TeamScratch<Warp>;
  const int warps = team_size(exec, schedule.team_size);
  const Scratch layout = Pass::sums
                             ? Scratch(schedule.chunk, sizeof(typename Matrix::Scalar), warps)
                             : Scratch(schedule.counting_chunk, 0, warps);
  const auto teams = lesser<std::int64_t>(schedule.most_teams, tasks);
  launch_teams(label, exec, teams, warps, Warp::native ? Warp::lanes : 1, layout.bytes(),
               TeamKernel<Warp, Matrix, Pass>{
                   factors, pass, {tasks, schedule.by_entries}, layout, warp_per_entry});
}

}  // namespace rowfold::detail::thin
