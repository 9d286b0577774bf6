// mirrored-blocks on a CPU. Each thread takes its share of the rows in order, and keeps only the
// upper of two mirror images that both lie within that share. What that block adds to the later row
// waits in `pending` until the row's turn. So there are no atomics, and each row ends once.
#pragma once

#include <rowfold/detail/backend/simd.hpp>
#include <rowfold/detail/kernels/compressed/own_values.hpp>
#include <rowfold/detail/kernels/compressed/parameters.hpp>
#include <rowfold/detail/kernels/compressed/symmetric_blocks.hpp>
#include <rowfold/detail/kernels/compressed/whole_rows.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace rowfold::detail {

template <class Matrix>
struct SharedBlocks {
  using Scalar = typename Matrix::Scalar;

  Matrix A;
  int size, shares;
  /// Two for each row of blocks: where its plain blocks start, and then its mirrored ones.
  Array<std::int64_t> starts = {};
  Array<int> columns = {};     ///< These count blocks.
  Array<Scalar> values = {};   ///< By block, then by row.
  Array<Scalar> pending = {};  ///< Zero between products.

  void lay_out_rows(Carver& carve, std::int64_t rows) {
    carve(starts, 2 * (rows / size) + 1);
    carve(pending, rows / size * simd::pending_width(size));
  }

  /// A register is loaded whole from the start of a block's row.
  void lay_out_blocks(Carver& carve, std::int64_t blocks) {
    carve(columns, blocks);
    carve(values, blocks * size * size + simd::pending_width(size));
  }

  /// A share's first row of blocks.
  KOKKOS_FUNCTION std::int64_t start_of(std::int64_t share) const {
    const std::int64_t items = (A.nnz() + A.rows) * share / shares;
    return first_where(0, A.rows / size, [&](std::int64_t row) {
      return A.row_begin(row * size) - A.first + row * size >= items;
    });
  }

  /// Calls `body(list, top, k)` for each block that the share keeps: the index of its list in
  /// `starts`, its first row, and its first entry's number in that row.
  template <class Body>
  void for_each_kept(std::int64_t share, Body body) const {
    const std::int64_t first = start_of(share) * size, last = start_of(share + 1) * size;
    for (std::int64_t top = first, list = 2 * first / size; top < last; top += size, list += 2) {
      for (const bool mirrored : {false, true}) {
        for (std::int64_t k = 0; k < A.row_length(top); k += size) {
          const std::int64_t left = A.column(A.row_begin(top) + k);
          const bool plain = left < first || left == top || left >= last;
          if (mirrored ? !plain && left > top : plain) body(list + (mirrored ? 1 : 0), top, k);
        }
      }
    }
  }
};

template <class Matrix>
struct CountKeptBlocks {
  SharedBlocks<Matrix> half;

  void operator()(std::int64_t share) const {
    half.for_each_kept(share,
                       [&](std::int64_t list, std::int64_t, std::int64_t) { ++half.starts(list); });
  }
};

template <class Matrix>
struct FillKeptBlocks {
  SharedBlocks<Matrix> half;

  void operator()(std::int64_t share) const {
    const Matrix& A = half.A;
    const int size = half.size;
    std::int64_t block = half.starts(2 * half.start_of(share));
    auto* value = &half.values(block * size * size);
    half.for_each_kept(share, [&](std::int64_t, std::int64_t top, std::int64_t k) {
      half.columns(block++) = A.column(A.row_begin(top) + k) / size;
      for (int r = 0; r < size; ++r) {
        for (int c = 0; c < size; ++c) *value++ = A.values(A.row_begin(top + r) + k + c);
      }
    });
  }
};

template <class Matrix, class Ops>
struct SharedBlocksKernel {
  SharedBlocks<Matrix> half;
  Ops ops;

  void operator()(std::int64_t share) const {
    using Y = typename Ops::Y;
    const simd::HalfBlocks<Y> blocks{half.size, half.starts.data(), half.columns.data(),
                                     half.values.data(), half.pending.data()};
    const std::int64_t last = half.start_of(share + 1);
    for (std::int64_t first = half.start_of(share), end = 0; first < last; first = end) {
      end = lesser(first + sweep_rows / half.size, last);
      simd::routines<Y>()->half_blocks(blocks, first, end, simd_operands(ops, 0));
      sweep(ops, first * half.size, end * half.size);
    }
  }
};

template <class Exec, class Matrix>
class Built<HostMirroredBlocks, Exec, Matrix> : public Kernel {
  using Scalar = typename Matrix::Scalar;
  static constexpr bool has_routines = decodes_on_host<Exec, Matrix, One<Scalar, Scalar>>;

 public:
  static std::size_t bytes_needed(const Statistics& statistics,
                                  const HostMirroredBlocks& parameters) {
    SharedBlocks<Matrix> half{{}, parameters.size, parameters.shares};
    return bytes_of([&](Carver& carve) { half.lay_out_rows(carve, statistics.rows); }) +
           bytes_of([&](Carver& carve) {
             half.lay_out_blocks(carve, most_blocks(statistics.nnz, parameters));
           });
  }

  Built([[maybe_unused]] const Exec& exec, const Matrix& A, const Statistics&,
        const HostMirroredBlocks& parameters)
      : half_{A, parameters.size, parameters.shares} {
    if constexpr (has_routines) {
      finding_ = find_symmetric_blocks(exec, A, half_.size);
      if (!finding_.pays) return;
      rows_ = {exec, "rowfold::mirrored-blocks",
               [&](Carver& carve) { half_.lay_out_rows(carve, A.rows); }};
      fill(exec, half_.starts, std::int64_t{0});
      for_each_index("rowfold::mirrored-blocks::count", exec, half_.shares,
                     CountKeptBlocks<Matrix>{half_});
      const std::int64_t blocks = exclusive_scan(exec, half_.starts);
      if (blocks > most_blocks(A.nnz(), parameters)) {
        finding_ = {false,
                    "too few of A's blocks lie in one thread's share with their mirror images"};
        return;
      }
      blocks_ = {exec, "rowfold::mirrored-blocks",
                 [&](Carver& carve) { half_.lay_out_blocks(carve, blocks); }};
      fill(exec, half_.pending, Scalar(0));
      for (std::size_t i = blocks * half_.size * half_.size; i < half_.values.extent(0); ++i)
        half_.values(i) = 0;
      store(exec);
    }
  }

  std::size_t bytes() const { return rows_.bytes() + blocks_.bytes(); }
  const Finding& finding() const { return finding_; }

  void compress([[maybe_unused]] const Exec& exec, const Matrix& A) {
    half_.A = A;
    if constexpr (has_routines) {
      finding_ = find_symmetric_blocks(exec, A, half_.size);
      if (finding_.pays) store(exec);
    }
  }

  template <class Ops>
  std::int64_t fused_tasks(const Exec&, const Matrix&, const Ops& ops) const {
    return decodes_on_host<Exec, Matrix, Ops> && has_contiguous_routines(ops) ? half_.shares : 0;
  }

  template <class Ops>
  void apply(const Exec& exec, const Matrix& A, const Ops& ops) const {
    if constexpr (decodes_on_host<Exec, Matrix, Ops>) {
      static const std::string label = "rowfold::mirrored-blocks";
      if (has_contiguous_routines(ops)) {
        return for_each_on_host(label, exec, half_.shares, A.nnz(),
                                tallied(SharedBlocksKernel<Matrix, Ops>{half_, ops}));
      }
    }
    multiply_by_own_values(exec, A, ops);
  }

 private:
  static std::int64_t most_blocks(std::int64_t nnz, const HostMirroredBlocks& parameters) {
    return static_cast<std::int64_t>(parameters.most_share * static_cast<double>(nnz)) /
           (parameters.size * parameters.size);
  }

  void store(const Exec& exec) {
    for_each_index("rowfold::mirrored-blocks::fill", exec, half_.shares,
                   FillKeptBlocks<Matrix>{half_});
    finding_.bytes = bytes();
  }

  SharedBlocks<Matrix> half_;
  Storage<Exec> rows_, blocks_;
  Finding finding_ = no_symmetric_blocks();
};

}  // namespace rowfold::detail
