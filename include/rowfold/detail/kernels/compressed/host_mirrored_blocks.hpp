// mirrored-blocks on a CPU. Each thread takes its share of the rows in order, and keeps only the
// upper of two mirror images that both lie within that share. What that block adds to the later row
// waits in `pending` until the row's turn. So there are no atomics, and each row ends once.
#pragma once

#include <rowfold/detail/backend/simd.hpp>
#include <rowfold/detail/kernels/compressed/symmetric_blocks.hpp>
#include <rowfold/detail/kernels/compressed/whole_rows.hpp>
#include <rowfold/detail/kernels/host/row_blocks.hpp>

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
      half.columns(block++) = static_cast<int>(A.column(A.row_begin(top) + k) / size);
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

struct HostMirroredBlocks : Kernel {
  static constexpr KernelTraits traits{
      "mirrored-blocks", compresses | int_columns | deterministic | fuses | tallies | for_cpus,
      "by shares"};

  int size = 3;
  /// One for each thread.
  int shares = 1;
  /// It pays if the stored values are at most this share of A's.
  double most_share = 0.75;

  std::int64_t most_blocks(std::int64_t nnz) const {
    return static_cast<std::int64_t>(most_share * static_cast<double>(nnz)) / (size * size);
  }

  template <class Exec, class Matrix>
  struct Form : BasicForm<Exec, Matrix> {
    using Scalar = typename Matrix::Scalar;
    static constexpr bool has_routines = decodes_on_host<Exec, Matrix, One<Scalar, Scalar>>;
    SharedBlocks<Matrix> half;

    static std::size_t bytes_needed(const Statistics& statistics,
                                    const HostMirroredBlocks& kernel) {
      SharedBlocks<Matrix> sizes{{}, kernel.size, kernel.shares};
      return bytes_of([&](Carver& carve) { sizes.lay_out_rows(carve, statistics.rows); }) +
             bytes_of([&](Carver& carve) {
               sizes.lay_out_blocks(carve, kernel.most_blocks(statistics.nnz));
             });
    }

    Form([[maybe_unused]] const Exec& exec, const Matrix& A, const Statistics&,
         const HostMirroredBlocks& kernel)
        : half{A, kernel.size, kernel.shares} {
      this->fit = no_symmetric_blocks();
      if constexpr (has_routines) {
        const char* label = "rowfold::mirrored-blocks";
        this->fit = find_symmetric_blocks(exec, A, half.size);
        if (!this->fit.pays) return;
        this->allocate(exec, label, [&](Carver& carve) { half.lay_out_rows(carve, A.rows); });
        fill(exec, half.starts, std::int64_t{0});
        for_each_index("rowfold::mirrored-blocks::count", exec, half.shares,
                       CountKeptBlocks<Matrix>{half});
        const std::int64_t blocks = exclusive_scan(exec, half.starts);
        if (blocks > kernel.most_blocks(A.nnz())) {
          this->fit = {false,
                       "too few of A's blocks lie in one thread's share with their mirror images"};
          return;
        }
        this->allocate(exec, label, [&](Carver& carve) { half.lay_out_blocks(carve, blocks); });
        fill(exec, half.pending, Scalar(0));
        for (std::int64_t i = blocks * half.size * half.size; i < half.values.size(); ++i)
          half.values(i) = 0;
        store(exec);
      }
    }

    void refresh([[maybe_unused]] const Exec& exec, const Matrix& A) override {
      half.A = A;
      if constexpr (has_routines) {
        this->fit = find_symmetric_blocks(exec, A, half.size);
        if (this->fit.pays) store(exec);
      }
    }

   private:
    void store(const Exec& exec) {
      for_each_index("rowfold::mirrored-blocks::fill", exec, half.shares,
                     FillKeptBlocks<Matrix>{half});
      this->fit.bytes = this->bytes();
    }
  };

  template <class Exec, class Matrix, class Ops>
  std::int64_t fused_tasks(const Exec&, const Matrix&, const Form<Exec, Matrix>& form,
                           const Ops& ops) const {
    return decodes_on_host<Exec, Matrix, Ops> && has_contiguous_routines(ops) ? form.half.shares
                                                                              : 0;
  }

  template <class Exec, class Matrix, class Ops>
  void apply(const Exec& exec, const Matrix& A, [[maybe_unused]] const Form<Exec, Matrix>& form,
             const Ops& ops) const {
    if constexpr (decodes_on_host<Exec, Matrix, Ops>) {
      static const std::string label = "rowfold::mirrored-blocks";
      if (has_contiguous_routines(ops)) {
        return for_each_on_host(label, exec, form.half.shares, A.nnz(),
                                tallied(SharedBlocksKernel<Matrix, Ops>{form.half, ops}));
      }
    }
    multiply_by_own_values(exec, A, ops);
  }
};

}  // namespace rowfold::detail
