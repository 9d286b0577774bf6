// One pass over a pattern, on its execution space, that checks it and measures it.
#pragma once

#include <rowfold/detail/core/errors.hpp>
#include <rowfold/detail/core/formats.hpp>
#include <rowfold/detail/matrix/csr_ref.hpp>
#include <rowfold/detail/matrix/statistics.hpp>
#include <rowfold/detail/parallel/launch.hpp>

#include <Kokkos_Core.hpp>

#include <cmath>
#include <cstdint>

namespace rowfold::detail {

/// What it takes to check a pattern and to size work for it.
struct Outline {
  static constexpr std::int64_t none = INT64_MAX;

  std::int64_t first = 0, last = 0, longest = 0;
  /// The first row with bad offsets. Or else a bad column's position, plus the number of rows.
  std::int64_t fault = none;

  KOKKOS_FUNCTION void merge(const Outline& other) {
    first += other.first;
    last += other.last;
    longest = greater(longest, other.longest);
    fault = lesser(fault, other.fault);
  }
};

struct Tally : Outline {
  std::int64_t empty_rows = 0, slice_steps = 0;
  double squares = 0;
  int sampled_entries = 0, new_lines = 0, new_pages = 0, adjacent = 0;
  int sampled_rows = 0, shifted_rows = 0, repeated_rows = 0;

  KOKKOS_FUNCTION void merge(const Tally& other) {
    Outline::merge(other);
    empty_rows += other.empty_rows;
    slice_steps += other.slice_steps;
    squares += other.squares;
    sampled_entries += other.sampled_entries;
    new_lines += other.new_lines;
    new_pages += other.new_pages;
    adjacent += other.adjacent;
    sampled_rows += other.sampled_rows;
    shifted_rows += other.shifted_rows;
    repeated_rows += other.repeated_rows;
  }
};

/// Four jobs share one launch, since a launch costs more than a small matrix's product. None trusts
/// the offsets, which are only now being checked.
template <class Graph, int SliceRows>
struct Survey {
  static constexpr int chunk = 32;
  static constexpr int window = 256;

  Graph A;
  std::int64_t slices, row_samples, windows, chunks;

  /// The jobs that read all of a pattern with at most `nnz` entries, without those that sample it.
  static Survey checking(const Graph& pattern, std::int64_t nnz) {
    const bool has_columns = pattern.rows > 0 && pattern.entries.size() > 0;
    return {pattern, divide_up(pattern.rows, SliceRows), 0, 0,
            has_columns ? divide_up(nnz, chunk) : 0};
  }
  static Survey checking(const Graph& pattern) { return checking(pattern, pattern.last); }

  KOKKOS_FUNCTION std::int64_t jobs() const {
    return row_samples + windows * window + slices + chunks;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t job, Tally& tally) const {
    if (job < row_samples) return sample_row(job, tally);
    job -= row_samples;
    if (job < windows * window) return sample_entry(job, tally);
    job -= windows * window;
    if (job < slices) return measure_slice(job, tally);
    check_columns(job - slices, tally);
  }

  KOKKOS_FUNCTION bool sound(std::int64_t begin, std::int64_t end) const {
    return 0 <= begin && begin <= end && end <= A.last;
  }

  KOKKOS_FUNCTION void measure_slice(std::int64_t slice, Tally& tally) const {
    Tally own;
    const std::int64_t end_row = lesser((slice + 1) * SliceRows, A.rows);
    for (std::int64_t row = slice * SliceRows; row < end_row; ++row) {
      const std::int64_t begin = A.row_begin(row), end = A.row_end(row);
      const bool good = sound(begin, end);
      const std::int64_t length = good ? end - begin : 0;
      if (!good) own.fault = lesser(own.fault, row);
      own.longest = greater(own.longest, length);
      own.empty_rows += length == 0 ? 1 : 0;
      own.squares += static_cast<double>(length) * static_cast<double>(length);
    }
    own.slice_steps = own.longest;
    if (slice == 0) {
      own.first = A.row_begin(0);
      own.last = A.row_begin(A.rows);
    }
    tally.merge(own);
  }

  KOKKOS_FUNCTION void check_columns(std::int64_t index, Tally& tally) const {
    if (!sound(A.row_begin(0), A.row_begin(A.rows))) return;
    const std::int64_t begin = A.row_begin(0) + index * chunk;
    const std::int64_t end = lesser(begin + chunk, A.row_begin(A.rows));
    // In the columns' own width and without a branch, so that a CPU checks several at once.
    using Index = typename Graph::Index;
    const auto last = static_cast<Index>(A.cols - 1);
    const auto is_bad = [&](std::int64_t position) {
      const Index column = A.column(position);
      return Index{column < 0} | Index{column > last};
    };
    Index any = 0;
    for (std::int64_t position = begin; position < end; ++position) any |= is_bad(position);
    if (any == 0) return;
    std::int64_t position = begin;
    while (is_bad(position) == 0) ++position;
    tally.fault = lesser(tally.fault, A.rows + position);
  }

  KOKKOS_FUNCTION void sample_entry(std::int64_t job, Tally& tally) const {
    const std::int64_t first = A.row_begin(0), last = A.row_begin(A.rows);
    if (!sound(first, last)) return;
    const std::int64_t begin =
        first + spread_over(greater<std::int64_t>(last - first - window, 0), job / window);
    const std::int64_t position = begin + job % window;
    if (position >= last) return;
    const auto column = A.column(position);
    bool line_seen = false, page_seen = false;
    for (std::int64_t earlier = begin; earlier < position; ++earlier) {
      const auto difference = A.column(earlier) ^ column;
      line_seen |= difference >> 4 == 0;
      page_seen |= difference >> page_bits == 0;
    }
    tally.sampled_entries += 1;
    tally.new_lines += line_seen ? 0 : 1;
    tally.new_pages += page_seen ? 0 : 1;
    if (position > first && column > 0 && A.column(position - 1) == column - 1) tally.adjacent += 1;
  }

  KOKKOS_FUNCTION void sample_row(std::int64_t sample, Tally& tally) const {
    const std::int64_t row = spread_over(A.rows - 1, sample);
    const std::int64_t above = A.row_begin(row), begin = A.row_end(row), end = A.row_end(row + 1);
    tally.sampled_rows += 1;
    if (!sound(above, begin) || !sound(begin, end)) return;
    if (begin == end || end - begin != begin - above) return;
    bool shifted = true, repeated = true;
    for (std::int64_t k = 0; k < lesser<std::int64_t>(end - begin, 64); ++k) {
      const auto step = static_cast<std::uint64_t>(A.column(begin + k)) -
                        static_cast<std::uint64_t>(A.column(above + k));
      shifted &= step == 1;
      repeated &= step == 0;
    }
    tally.shifted_rows += shifted ? 1 : 0;
    tally.repeated_rows += repeated ? 1 : 0;
  }
};

struct Fault {
  std::int64_t row = 0, begin = 0, end = 0, column = 0;
  KOKKOS_FUNCTION void merge(const Fault& other) {
    row += other.row;
    begin += other.begin;
    end += other.end;
    column += other.column;
  }
};

template <class Graph>
struct FindFault {
  Graph A;
  std::int64_t fault;

  KOKKOS_FUNCTION void operator()(std::int64_t, Fault& found) const {
    const bool offsets = fault < A.rows;
    found.row = offsets ? fault : A.row_of(fault - A.rows);
    found.begin = A.row_begin(found.row);
    found.end = A.row_end(found.row);
    found.column = offsets ? 0 : A.column(fault - A.rows);
  }
};

/// Fetches the numbers behind the first fault for the message.
template <class Exec, class Graph>
void throw_if_faulty(const Exec& exec, const Graph& A, const Outline& outline, const char* name) {
  if (outline.fault == Outline::none) return;
  const auto fault =
      reduce<Fault>("rowfold::find_fault", exec, 1, FindFault<Graph>{A, outline.fault});
  if (outline.fault < A.rows) fail_offsets(name, fault.row, fault.begin, fault.end, A.last);
  fail_column(name, fault.row, fault.column, A.cols);
}

/// A pattern whose `entries` are left empty is measured by its row lengths alone.
template <class Exec, class Ordinal, class Offset>
Statistics survey(const Exec& exec, const Pattern<Ordinal, Offset>& A, const char* name = "A",
                  bool take_samples = true) {
  constexpr int slice_rows = Backend<Exec>::lanes;
  using Jobs = Survey<Pattern<Ordinal, Offset>, slice_rows>;
  Statistics result;
  result.rows = A.rows;
  result.cols = A.cols;
  if (A.rows == 0) return result;

  const std::int64_t most_entries = trimmed_if_host<Exec>(A).nnz();
  Jobs jobs = Jobs::checking(A, most_entries);
  if (A.entries.size() > 0 && take_samples) {
    jobs.row_samples = lesser<std::int64_t>(A.rows - 1, 1024);
    jobs.windows = lesser<std::int64_t>(divide_up(most_entries, 16384), 64);
  }
  const auto tally = reduce<Tally>("rowfold::statistics", exec, jobs.jobs(), jobs);
  throw_if_faulty(exec, A, tally, name);

  const auto share = [](double part, int whole) { return whole > 0 ? part / whole : 0.0; };
  result.first = tally.first;
  result.nnz = tally.last - tally.first;
  result.longest = tally.longest;
  result.empty_rows = tally.empty_rows;
  result.slice_steps = tally.slice_steps;
  const double mean_square = tally.squares / static_cast<double>(A.rows);
  result.spread = std::sqrt(greater(0.0, mean_square - result.mean() * result.mean()));
  result.locality = 1 - share(tally.new_lines, tally.sampled_entries);
  result.pages = share(tally.new_pages, static_cast<int>(jobs.windows));
  result.adjacent = share(tally.adjacent, tally.sampled_entries);
  result.shifted_rows = share(tally.shifted_rows, tally.sampled_rows);
  result.repeated_rows = share(tally.repeated_rows, tally.sampled_rows);
  return result;
}

/// Also narrows A's positions, which start out as the whole of its arrays, to those its rows use.
template <class Exec, class Matrix>
Statistics survey_and_trim(const Exec& exec, Matrix& A, const char* name = "A",
                           bool take_samples = true) {
  const Statistics statistics = survey(exec, A.graph(), name, take_samples);
  A.first = statistics.first;
  A.last = statistics.first + statistics.nnz;
  return statistics;
}

/// The same without the statistics that rest on samples. Errors call the matrix by `name`.
template <class Exec, class Matrix>
Statistics check_and_trim(const Exec& exec, Matrix& A, const char* name) {
  return survey_and_trim(exec, A, name, /*take_samples=*/false);
}

template <class Exec, class Matrix>
Statistics statistics_of(const Exec& exec, const Matrix& A) {
  return survey(exec, reference_to(A).graph());
}

}  // namespace rowfold::detail
