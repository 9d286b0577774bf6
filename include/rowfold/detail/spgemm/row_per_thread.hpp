// row-per-thread: each thread sums a row in a dense array of its own, and marks the columns in
// bits.
#pragma once

#include <rowfold/detail/backend/gpu.hpp>
#include <rowfold/detail/parallel/launch.hpp>
#include <rowfold/detail/spgemm/factors.hpp>
#include <rowfold/detail/spgemm/teams.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail::thin {

/// One thread's scratch: the sums, and then the marks in up to 64 groups of words. A register tells
/// which groups hold a mark, so that a short row does not pay for the width of its chunk.
struct ThreadScratch {
  int columns;
  int group_shift = 6;  ///< A group spans 2^group_shift columns.
  int sum_bytes;
  int words;

  ThreadScratch(int chunk, int scalar_bytes)
      : columns(chunk), sum_bytes(padded_scratch(chunk * scalar_bytes)) {
    while (columns > 64 << group_shift) ++group_shift;
    words = static_cast<int>(divide_up(columns, 1 << group_shift)) << (group_shift - 6);
  }

  KOKKOS_FORCEINLINE_FUNCTION int bytes() const { return sum_bytes + (words + 1) / 2 * 16; }
};

/// A worker for passes.hpp. Its scratch is all zeros between calls.
template <class Exec, class Matrix>
class ThreadWorker {
  using Scalar = typename Matrix::Scalar;
  using Word = std::uint64_t;

 public:
  KOKKOS_FORCEINLINE_FUNCTION ThreadWorker(const Factors<Matrix>& factors, ThreadScratch layout,
                                           char* scratch)
      : factors_(factors),
        layout_(layout),
        sums_(reinterpret_cast<Scalar*>(scratch)),
        words_(reinterpret_cast<Word*>(scratch + layout.sum_bytes)) {
    const int sums = layout.sum_bytes > 0 ? layout.columns : 0;
    for (int slot = 0; slot < sums; ++slot) sums_[slot] = Scalar(0);
    for (int word = 0; word < layout.words; ++word) words_[word] = 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool leads() const { return true; }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t count(Interval entries) const {
    std::int64_t total = 0;
    for (Chunk chunk{0, layout_.columns}; chunk.first < factors_.B.cols;) {
      const Marks marks = mark<false>(entries, chunk);
      take_words(marks, [](int, Word) {});
      total += marks.count;
      chunk.first = marks.next;
    }
    return total;
  }

  template <class Emit>
  KOKKOS_FORCEINLINE_FUNCTION void multiply(Interval entries, Emit emit) const {
    std::int64_t rank = 0;
    for (Chunk chunk{0, layout_.columns}; chunk.first < factors_.B.cols;) {
      const Marks marks = mark<true>(entries, chunk);
      take_words(marks, [&](int word, Word bits) {
        for (; bits != 0; bits &= bits - 1) {
          const int slot = word * 64 + lowest_bit(bits);
          emit(rank++, chunk.first + slot, sums_[slot]);
          sums_[slot] = Scalar(0);
        }
      });
      chunk.first = marks.next;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void refresh(Interval entries, const Output<Matrix>& C,
                                           Interval positions) const {
    while (!positions.empty()) {
      const Chunk chunk{C.column(positions.begin), layout_.columns};
      walk<true>(entries, chunk, [&](unsigned slot, const Scalar& term) { sums_[slot] += term; });
      const std::int64_t end = C.within(positions, chunk).end;
      for (; positions.begin < end; ++positions.begin) {
        Scalar& sum = sums_[C.column(positions.begin) - chunk.first];
        C.values(positions.begin) = sum;
        sum = Scalar(0);
      }
    }
  }

 private:
  struct Marks {
    Word groups = 0;
    int count = 0;
    std::int64_t next = 0;
  };

  template <bool Values, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t walk(Interval entries, Chunk chunk, Visit visit) const {
    if constexpr (Backend<Exec>::gpu) {
      return factors_.template walk<Values>(entries, {}, {}, chunk, visit);
    } else {
      return factors_.template walk_in_batches<Values>(entries, chunk, visit);
    }
  }

  template <bool Values>
  KOKKOS_FORCEINLINE_FUNCTION Marks mark(Interval entries, Chunk chunk) const {
    const auto mark_with = [&](auto set_bit) {
      return walk<Values>(entries, chunk, [&](unsigned slot, const Scalar& term) {
        if (Values) sums_[slot] += term;
        set_bit(slot);
      });
    };
    Marks marks;
    if (layout_.words == 1) {  // In memory, each mark would wait for the one before.
      Word bits = 0;
      marks.next = mark_with([&](unsigned slot) { bits |= Word{1} << slot; });
      marks.groups = 1;
      marks.count = count_bits(bits);
      words_[0] = bits;
    } else {
      marks.next = mark_with([&](unsigned slot) {
        const Word bit = Word{1} << slot % 64;
        marks.count += (words_[slot / 64] & bit) == 0 ? 1 : 0;
        words_[slot / 64] |= bit;
        marks.groups |= Word{1} << (slot >> layout_.group_shift);
      });
    }
    return marks;
  }

  /// Visits the words of the marked groups in order, and clears them.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void take_words(const Marks& marks, Visit visit) const {
    const int group_words = 1 << (layout_.group_shift - 6);
    for (Word groups = marks.groups; groups != 0; groups &= groups - 1) {
      int word = lowest_bit(groups) * group_words;
      do {
        visit(word, words_[word]);
        words_[word] = 0;
      } while ((++word & (group_words - 1)) != 0);
    }
  }

  const Factors<Matrix>& factors_;
  ThreadScratch layout_;
  Scalar* sums_;
  Word* words_;
};

template <class Matrix, class Pass>
struct RowPerThreadKernel {
  Factors<Matrix> factors;
  Pass pass;
  Shares shares;
  ThreadScratch layout;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    char* const scratch = team_scratch<char>(team, team.team_size() * layout.bytes());
    const Interval tasks = shares.of(team, factors.A);
    if (tasks.empty()) return;
    // Unlike members, copies are known not to change when a sum is stored, and stay in registers.
    const Factors<Matrix> own_factors = factors;
    const Pass own_pass = pass;
    const ThreadWorker<typename Team::execution_space, Matrix> worker(
        own_factors, layout, scratch + team.team_rank() * layout.bytes());
    const int threads = team.team_size();
    for (std::int64_t task = tasks.begin + team.team_rank(); task < tasks.end; task += threads) {
      own_pass(worker, own_factors.A, task);
    }
  }
};

template <class Exec, class Matrix, class Pass>
void run_row_per_thread(const std::string& label, const Exec& exec, const Factors<Matrix>& factors,
                        const Pass& pass, std::int64_t tasks, const Schedule& schedule) {
  const ThreadScratch layout = Pass::sums
                                   ? ThreadScratch(schedule.chunk, sizeof(typename Matrix::Scalar))
                                   : ThreadScratch(schedule.counting_chunk, 0);
  const int threads =
      team_size(exec, lesser(schedule.team_size, max_scratch_bytes / layout.bytes()));
  const auto teams = lesser<std::int64_t>(schedule.most_teams, divide_up(tasks, threads));
  launch_teams(
      label, exec, teams, threads, 1, threads * layout.bytes(),
      RowPerThreadKernel<Matrix, Pass>{factors, pass, {tasks, schedule.by_entries}, layout});
}

}  // namespace rowfold::detail::thin
