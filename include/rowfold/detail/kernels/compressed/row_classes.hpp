// row-classes: rows with the same values, at the same offsets from the diagonal, are stored once. A
// stencil with constant coefficients then moves little but x and y.
//
// A class is a slot of a hash table. A row that finds no room there is a stray, and is read from A.
#pragma once

#include <rowfold/detail/kernels/compressed/bits.hpp>
#include <rowfold/detail/kernels/compressed/whole_rows.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace rowfold::detail {

inline constexpr int longest_classed_row = 64;

template <class Matrix>
struct ClassedRows {
  using Terms = ClassTerms<typename Matrix::Scalar>;
  static constexpr int vacant = -1;

  Matrix A;
  int stride = 0;  ///< Batches of terms that each slot has room for.
  Array<std::uint16_t> of_row;
  Array<int> founders;  ///< The first row that came to each slot.
  Array<std::uint8_t> lengths;
  Array<Terms> terms;

  void lay_out(Carver& carve, const Statistics& statistics, int slots) {
    stride = static_cast<int>(
        divide_up(lesser<std::int64_t>(statistics.longest, longest_classed_row), class_batch));
    carve(of_row, statistics.rows);
    carve(founders, slots);
    carve(lengths, slots);
    carve(terms, std::int64_t{slots} * stride);
  }

  template <class Ops>
  KOKKOS_FORCEINLINE_FUNCTION typename Ops::Y sum(std::int64_t row, const Ops& ops) const {
    constexpr int batch = class_batch;
    typename Ops::Y total(0);
    const int slot = load<Reuse::never>(of_row(row));
    if (slot == stray_row) {
      ROWFOLD_UNROLL_BY_1
      for (std::int64_t position = A.row_begin(row); position < A.row_end(row); ++position) {
        total += ops.term(load(A.values(position)), A.column(position), 0);
      }
      return total;
    }
    const Terms* next = &stepped(terms.data(), slot * stride);
    const auto take = [&](auto exists) {
      const Terms own = load(*next);
      typename Ops::X factors[batch] = {};
      ROWFOLD_UNROLL
      for (int k = 0; k < batch; ++k) {
        if (exists(k)) factors[k] = ops.gather(static_cast<int>(row) + own.offsets[k], 0);
      }
      ROWFOLD_UNROLL
      for (int k = 0; k < batch; ++k) {
        if (exists(k)) total += ops.times(own.values[k], factors[k]);
      }
    };
    int left = load(lengths(slot));
    ROWFOLD_UNROLL_BY_1
    for (; left >= batch; left -= batch, ++next) take([](int) { return true; });
    if (left > 0) take([&](int k) { return k < batch - 1 && k < left; });
    return total;
  }

  template <class T, class Ops>
  void finish(const simd::Routines<T>& routines, std::int64_t first, std::int64_t last,
              const Ops& ops) const {
    const simd::Classes<T> classes{of_row.data(), lengths.data(), terms.data(), stride};
    while ((first = routines.classes(classes, first, last, simd_operands(ops, 0))) < last) {
      ops.finish(first, 0, sum(first, ops));
      ++first;
    }
  }
};

/// Counts the strays.
template <class Matrix>
struct ClassifyRows {
  static constexpr int most_probes = 12;

  ClassedRows<Matrix> rows;
  std::int64_t stride;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Count& strays) const {
    const std::int64_t row = i * stride;
    const int slot =
        rows.A.row_length(row) <= rows.stride * class_batch ? find(row) : int{stray_row};
    rows.of_row(row) = static_cast<std::uint16_t>(slot);
    if (slot == stray_row) ++strays.count;
  }

  KOKKOS_FUNCTION int find(std::int64_t row) const {
    const Matrix& A = rows.A;
    std::uint32_t hash = 1;
    for (std::int64_t position = A.row_begin(row); position < A.row_end(row); ++position) {
      const auto offset = static_cast<std::uint32_t>(A.column(position) - row);
      hash = BitsOf<typename Matrix::Scalar>(A.values(position)).hash(hash + offset);
    }
    const auto slots = static_cast<std::uint32_t>(rows.founders.size());
    for (std::uint32_t probe = 0; probe < most_probes; ++probe) {
      const auto slot = static_cast<int>(((hash >> 16) + probe) & (slots - 1));
      // In one piece, since another thread may be writing it.
      int founder = static_cast<const volatile int&>(rows.founders(slot));
      if (founder == rows.vacant) {
        founder = Kokkos::atomic_compare_exchange(&rows.founders(slot), int{rows.vacant},
                                                  static_cast<int>(row));
      }
      if (founder == rows.vacant) return found(slot, row);
      if (alike(row, founder)) return slot;
    }
    return stray_row;
  }

  KOKKOS_FUNCTION int found(int slot, std::int64_t row) const {
    const Matrix& A = rows.A;
    rows.lengths(slot) = static_cast<std::uint8_t>(A.row_length(row));
    for (std::int64_t k = 0; k < A.row_length(row); ++k) {
      auto& terms = rows.terms(slot * rows.stride + k / class_batch);
      terms.values[k % class_batch] = A.values(A.row_begin(row) + k);
      terms.offsets[k % class_batch] = static_cast<int>(A.column(A.row_begin(row) + k) - row);
    }
    return slot;
  }

  KOKKOS_FUNCTION bool alike(std::int64_t row, std::int64_t other) const {
    const Matrix& A = rows.A;
    const std::int64_t own = A.row_begin(row), theirs = A.row_begin(other),
                       length = A.row_length(row);
    if (length != A.row_length(other)) return false;
    for (std::int64_t k = 0; k < length; ++k) {
      if (!same_bits(A.values(own + k), A.values(theirs + k)) ||
          A.column(own + k) - row != A.column(theirs + k) - other) {
        return false;
      }
    }
    return true;
  }
};

struct RowClasses : WholeRows {
  static constexpr KernelTraits traits{"row-classes", compresses | int_columns | deterministic |
                                                          fuses | tallies | for_gpus | for_cpus};

  /// Room for classes. A power of two below 2^16.
  int slots = 4096;
  /// It pays if at most this share of the rows find no room.
  double most_strays = 0.03;

  template <class Exec, class Matrix>
  struct Form : BasicForm<Exec, Matrix> {
    ClassedRows<Matrix> rows;
    double most_strays;

    static std::size_t bytes_needed(const Statistics& statistics, const RowClasses& kernel) {
      return bytes_of(
          [&](Carver& carve) { ClassedRows<Matrix>().lay_out(carve, statistics, kernel.slots); });
    }

    Form(const Exec& exec, const Matrix& A, const Statistics& statistics, const RowClasses& kernel)
        : most_strays(kernel.most_strays) {
      this->allocate(exec, "rowfold::row-classes",
                     [&](Carver& carve) { rows.lay_out(carve, statistics, kernel.slots); });
      Form::refresh(exec, A);
    }

    void refresh(const Exec& exec, const Matrix& A) override {
      rows.A = A;
      fill(exec, rows.founders, rows.vacant);
      const auto strays_among = [&](std::int64_t count) {
        const ClassifyRows<Matrix> classify{rows, A.rows / count};
        return reduce<Count>("rowfold::row-classes::classify", exec, count, classify).count;
      };
      const auto share = [](std::int64_t part, std::int64_t whole) {
        return static_cast<double>(part) / static_cast<double>(whole);
      };
      // A stray takes longest to classify, so a sample goes first.
      const std::int64_t sample = 8 * rows.founders.size();
      constexpr double doubt = 0.02;
      this->fit = {false, "A's rows hardly repeat"};
      if (A.rows > sample && share(strays_among(sample), sample) > most_strays + doubt) return;
      const std::int64_t strays = strays_among(A.rows);
      const std::int64_t entry_bytes =
          sizeof(typename Matrix::Scalar) + sizeof(typename Matrix::Ordinal);
      this->fit = {
          share(strays, A.rows) <= most_strays,
          std::to_string((A.rows - strays) * 100 / A.rows) + "% of the rows fall into " +
              std::to_string(rows.founders.size()) + " classes or fewer",
          static_cast<std::size_t>(A.rows * 2 + strays * (A.nnz() / A.rows) * entry_bytes)};
    }
  };

  template <class Exec, class Matrix, class Ops>
  void apply(const Exec& exec, const Matrix& A, const Form<Exec, Matrix>& form,
             const Ops& ops) const {
    static const std::string label = "rowfold::row-classes";
    run(label, exec, A, form.rows, ops);
  }
};

}  // namespace rowfold::detail
