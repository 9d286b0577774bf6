// mirrored-diagonals: a symmetric matrix with few diagonals keeps only the main one and those
// above. A row reads each entry below the diagonal from its mirror image in an earlier row, which
// the cache still holds. There are no atomics, and no columns are stored.
//
// The diagonals are guessed from a sample of the rows. Storing the values then checks every entry.
#pragma once

#include <rowfold/detail/kernels/compressed/bits.hpp>
#include <rowfold/detail/kernels/compressed/whole_rows.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace rowfold::detail {

/// Distances from the main diagonal, in order.
struct DiagonalSet {
  int count = 0;  ///< It stops at one too many.
  int offsets[most_diagonals + 1] = {};

  /// `count` if there is none.
  KOKKOS_FUNCTION int find(int offset) const {
    int d = 0;
    while (d < count && offsets[d] != offset) ++d;
    return d;
  }

  KOKKOS_FUNCTION void insert(int offset) {
    if (count > most_diagonals || find(offset) < count) return;
    int d = count++;
    for (; d > 0 && offsets[d - 1] > offset; --d) offsets[d] = offsets[d - 1];
    offsets[d] = offset;
  }

  KOKKOS_FUNCTION void merge(const DiagonalSet& other) {
    for (int d = 0; d < other.count; ++d) insert(other.offsets[d]);
  }
};

template <class Graph>
struct SampleDiagonals {
  static constexpr std::int64_t samples = 2048;

  Graph A;

  KOKKOS_FUNCTION void operator()(std::int64_t sample, DiagonalSet& set) const {
    // The first row has the diagonals that a periodic boundary adds.
    const std::int64_t row =
        sample == 0 || A.rows <= samples ? sample : spread_over(A.rows, sample);
    for (std::int64_t position = A.row_begin(row); position < A.row_end(row); ++position) {
      const std::int64_t offset = A.column(position) - row;
      set.insert(static_cast<int>(offset < 0 ? -offset : offset));
    }
  }
};

template <class Matrix>
struct MirroredRows {
  DiagonalSet diagonals;
  std::int64_t stride = 0;
  Array<std::uint32_t> masks;
  Array<typename Matrix::Scalar> values;  ///< By diagonal, then by row.

  void lay_out(Carver& carve, std::int64_t rows, std::int64_t count) {
    stride =
        (divide_up(rows, 32) | 1) * 32;  // Odd, or all diagonals may fall in one set of a cache.
    carve(masks, rows);
    carve(values, count * stride);
  }

  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t bit(int d, bool mirrored) {
    return 1U << (mirrored ? most_diagonals + d : d);
  }

  template <class Ops>
  KOKKOS_FORCEINLINE_FUNCTION typename Ops::Y sum(std::int64_t row, const Ops& ops) const {
    constexpr int batch = 2;
    typename Ops::Y total(0);
    const std::uint32_t mask = load<Reuse::never>(masks(row));
    const auto* own_values = as_base(values.data() + row);
    const auto* own_x = as_base(&ops.x(row, 0));
    ROWFOLD_UNROLL
    for (int first = 0; first < most_diagonals; first += batch) {
      if (first >= diagonals.count) break;
      typename Matrix::Scalar a[2 * batch] = {};
      typename Ops::X x[2 * batch] = {};
      ROWFOLD_UNROLL
      for (int k = 0; k < 2 * batch; ++k) {
        const int d = first + k / 2;
        const bool mirrored = k % 2 == 1;
        if ((mask & bit(d, mirrored)) == 0) continue;
        const int offset = mirrored ? -diagonals.offsets[d] : diagonals.offsets[d];
        const auto* stored = own_values + d * stride;
        a[k] = load(mirrored ? stepped(stored, offset) : *stored);
        x[k] = load(stepped(own_x, offset, ops.x.row_bytes));
      }
      ROWFOLD_UNROLL
      for (int k = 0; k < 2 * batch; ++k) total += ops.times(a[k], x[k]);
    }
    return total;
  }

  template <class T, class Ops>
  void finish(const simd::Routines<T>& routines, std::int64_t first, std::int64_t last,
              const Ops& ops) const {
    routines.diagonals(
        {ops.y_rows, stride, diagonals.count, diagonals.offsets, masks.data(), values.data()},
        first, last, simd_operands(ops, 0));
  }
};

/// Counts the entries that lie on no known diagonal, or repeat another's place.
template <class Matrix>
struct StoreDiagonals {
  Matrix A;
  MirroredRows<Matrix> rows;

  KOKKOS_FUNCTION void operator()(std::int64_t row, Count& misfits) const {
    std::uint32_t mask = 0;
    for (std::int64_t position = A.row_begin(row); position < A.row_end(row); ++position) {
      const auto offset = static_cast<int>(A.column(position) - row);
      const int d = rows.diagonals.find(offset < 0 ? -offset : offset);
      if (d == rows.diagonals.count || (mask & rows.bit(d, offset < 0)) != 0) {
        ++misfits.count;
        continue;
      }
      mask |= rows.bit(d, offset < 0);
      if (offset >= 0) rows.values(d * rows.stride + row) = A.values(position);
    }
    rows.masks(row) = mask;
  }
};

/// Counts the entries whose mirror image is missing, or differs in any bit.
template <class Matrix>
struct CheckMirrors {
  Matrix A;
  MirroredRows<Matrix> rows;

  KOKKOS_FUNCTION void operator()(std::int64_t row, Count& misfits) const {
    for (std::int64_t position = A.row_begin(row); position < A.row_end(row); ++position) {
      const std::int64_t column = A.column(position);
      if (column == row) continue;
      const bool below = column < row;
      const int d = rows.diagonals.find(static_cast<int>(below ? row - column : column - row));
      const bool matched =
          (rows.masks(column) & rows.bit(d, !below)) != 0 &&
          (!below || same_bits(rows.values(d * rows.stride + column), A.values(position)));
      if (!matched) ++misfits.count;
    }
  }
};

struct MirroredDiagonals : WholeRows {
  static constexpr KernelTraits traits{"mirrored-diagonals", compresses | int_columns |
                                                                 deterministic | fuses | tallies |
                                                                 for_gpus | for_cpus};

  /// It pays if the stored values, with their padding, are at most this share of A's.
  double most_share = 0.75;

  std::int64_t affordable(const Statistics& statistics) const {
    return static_cast<std::int64_t>(
        lesser<double>(most_share * statistics.mean(), most_diagonals));
  }

  template <class Exec, class Matrix>
  struct Form : BasicForm<Exec, Matrix> {
    MirroredRows<Matrix> rows;

    static std::size_t bytes_needed(const Statistics& statistics, const MirroredDiagonals& kernel) {
      return bytes_of([&](Carver& carve) {
        MirroredRows<Matrix>().lay_out(carve, statistics.rows, kernel.affordable(statistics));
      });
    }

    Form(const Exec& exec, const Matrix& A, const Statistics& statistics,
         const MirroredDiagonals& kernel) {
      using Sampler = SampleDiagonals<typename Matrix::Graph>;
      this->fit = misfit();
      if (A.rows != A.cols) return;
      rows.diagonals = reduce<DiagonalSet>("rowfold::mirrored-diagonals::sample", exec,
                                           lesser(A.rows, Sampler::samples), Sampler{A.graph()});
      if (rows.diagonals.count > kernel.affordable(statistics)) return;
      this->allocate(exec, "rowfold::mirrored-diagonals",
                     [&](Carver& carve) { rows.lay_out(carve, A.rows, rows.diagonals.count); });
      fill(exec, rows.values, typename Matrix::Scalar(0));  // A CPU's registers load padding too.
      Form::refresh(exec, A);
    }

    void refresh(const Exec& exec, const Matrix& A) override {
      const auto fits = [&](const auto& pass) {
        return reduce<Count>("rowfold::mirrored-diagonals::store", exec, A.rows, pass).count == 0;
      };
      this->fit = misfit();
      if (!fits(StoreDiagonals<Matrix>{A, rows}) || !fits(CheckMirrors<Matrix>{A, rows})) return;
      this->fit = {true,
                   "A is symmetric, bit for bit, and its upper half lies on " +
                       std::to_string(rows.diagonals.count) + " diagonals",
                   this->bytes(), true};
    }

    static ValueFit misfit() { return {false, "A is not symmetric on a few full diagonals"}; }
  };

  template <class Exec, class Matrix, class Ops>
  void apply(const Exec& exec, const Matrix& A, const Form<Exec, Matrix>& form,
             const Ops& ops) const {
    static const std::string label = "rowfold::mirrored-diagonals";
    run(label, exec, A, form.rows, ops);
  }
};

}  // namespace rowfold::detail
