// mirrored-blocks: a symmetric matrix of dense blocks keeps only the blocks on and above the
// diagonal. Each serves its own rows, and with its transpose the rows of its mirror image, to which
// neighbouring lanes add with atomics. A block's terms share one atomic for each row, which is what
// makes that pay.
#pragma once

#include <rowfold/detail/kernels/compressed/block_half.hpp>
#include <rowfold/detail/kernels/compressed/symmetric_blocks.hpp>
#include <rowfold/detail/kernels/kernel.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace rowfold::detail {

template <class Half, class Ops, int Most>
struct MirroredBlocksKernel {
  using Y = typename Ops::Y;

  Half half;
  Ops ops;

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Warp& warp, std::int64_t slice) const {
    const int size = half.size;
    PerLane<Run<Y, Most>, Warp> sums{};
    const auto top_of = [&](int lane) {
      return lane / size < half.abreast ? (slice * half.abreast + lane / size) * size : ops.y_rows;
    };
    for (int lane : warp) {
      if (top_of(lane) < ops.y_rows)
        walk<Warp>(slice, lane, static_cast<int>(top_of(lane)), sums[lane]);
    }
    // Lane j of a block gathers row j's sum from the block's lanes.
    PerLane<Y, Warp> totals{};
    ROWFOLD_UNROLL_BY_1
    for (int j = 0; j < size; ++j) {
      for (int lane : warp) {
        const Run<Y, Most> theirs = warp.read(sums, lane - lane % size + j);
        ROWFOLD_UNROLL
        for (int i = 0; i < Most; ++i) {
          if (i == lane % size) totals[lane] += theirs[i];
        }
      }
    }
    for (int lane : warp) {
      if (top_of(lane) < ops.y_rows) ops.add(top_of(lane) + lane % size, 0, totals[lane]);
    }
  }

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void walk(std::int64_t slice, int lane, int top,
                                        Run<Y, Most>& sums) const {
    const int size = half.size, j = lane % size;
    Run<typename Ops::X, Most> own{};
    ROWFOLD_UNROLL
    for (int i = 0; i < Most; ++i) {
      if (i < size) own[i] = ops.gather(top + i, 0);
    }
    const std::int64_t first = load(half.first_steps(slice));
    auto left = static_cast<int>(load(half.first_steps(slice + 1)) - first);
    if (left == 0) return;
    const int* columns = &half.columns(first * half.abreast + lane / size);
    const auto* values = &half.values(first * size * Warp::lanes + lane);
    // The next column is loaded a step ahead, so that no value or factor waits for it.
    for (int next = load(*columns); next != half.no_block;) {
      const int column = next;
      next = --left > 0 ? load(*(columns += half.abreast)) : half.no_block;
      const auto x = ops.gather(column + j, 0);
      Y mirrored(0);
      ROWFOLD_UNROLL
      for (int i = 0; i < Most; ++i) {
        if (i >= size) continue;
        const auto a = load<Reuse::never>(values[i * Warp::lanes]);
        sums[i] += ops.times(a, x);
        mirrored += ops.times(a, own[i]);
      }
      if (column != top) ops.add(column + j, 0, mirrored);
      if (left > 0) values += size * Warp::lanes;
    }
  }
};

struct MirroredBlocks : Kernel {
  static constexpr KernelTraits traits{"mirrored-blocks", compresses | int_columns | for_gpus};
  static constexpr int largest = 6;

  /// The side of the dense blocks that A is thought to be made of.
  int size = 3;
  /// It pays if the stored values, with their padding, are at most this share of A's.
  double most_share = 0.85;

  template <class Exec, class Matrix>
  struct Form : BasicForm<Exec, Matrix> {
    static constexpr int lanes = Backend<Exec>::lanes;
    using Half = BlockHalf<Matrix, lanes>;
    Half half;

    static std::size_t bytes_needed(const Statistics& statistics, const MirroredBlocks& kernel) {
      Form sizes(kernel.size);
      return bytes_of([&](Carver& carve) { sizes.lay_out_slices(carve, statistics.rows); }) +
             bytes_of([&](Carver& carve) {
               sizes.lay_out_steps(carve, most_steps(statistics.nnz, kernel));
             });
    }

    Form([[maybe_unused]] const Exec& exec, [[maybe_unused]] const Matrix& A, const Statistics&,
         const MirroredBlocks& kernel)
        : Form(kernel.size) {
      this->fit = no_symmetric_blocks();
      if constexpr (has_warps<Exec>) {
        const char* label = "rowfold::mirrored-blocks";
        this->fit = find_symmetric_blocks(exec, A, half.size);
        if (!this->fit.pays) return;
        this->allocate(exec, label, [&](Carver& carve) { lay_out_slices(carve, A.rows); });
        for_each_index("rowfold::mirrored-blocks::count", exec, slices() + 1,
                       CountBlockSteps<Matrix, Half>{A, half});
        const std::int64_t steps = exclusive_scan(exec, half.first_steps);
        if (steps > most_steps(A.nnz(), kernel)) {
          this->fit = {false, "A's rows of blocks are too uneven"};
          return;
        }
        this->allocate(exec, label, [&](Carver& carve) { lay_out_steps(carve, steps); });
        store(exec, A);
      }
    }

    void refresh([[maybe_unused]] const Exec& exec, [[maybe_unused]] const Matrix& A) override {
      if constexpr (has_warps<Exec>) {
        this->fit = find_symmetric_blocks(exec, A, half.size);
        if (this->fit.pays) store(exec, A);
      }
    }

    std::int64_t slices() const { return half.first_steps.size() - 1; }

   private:
    explicit Form(int side) : half{side, lanes / side, {}, {}, {}} {}

    static std::int64_t most_steps(std::int64_t nnz, const MirroredBlocks& kernel) {
      return static_cast<std::int64_t>(kernel.most_share * static_cast<double>(nnz)) /
             (kernel.size * lanes);
    }

    void lay_out_slices(Carver& carve, std::int64_t rows) {
      carve(half.first_steps, divide_up(rows, half.abreast * half.size) + 1);
    }

    void lay_out_steps(Carver& carve, std::int64_t steps) {
      carve(half.columns, steps * half.abreast);
      carve(half.values, steps * half.size * lanes);
    }

    void store(const Exec& exec, const Matrix& A) {
      for_each_warp("rowfold::mirrored-blocks::fill", exec, slices(),
                    FillBlockHalf<Matrix, Half>{A, half});
      this->fit.bytes = this->bytes();
    }
  };

  template <class Exec, class Matrix, class Ops>
  void apply([[maybe_unused]] const Exec& exec, const Matrix&,
             [[maybe_unused]] const Form<Exec, Matrix>& form,
             [[maybe_unused]] const Ops& ops) const {
    if constexpr (has_warps<Exec>) {
      using Half = decltype(form.half);
      static const std::string label = "rowfold::mirrored-blocks";
      constexpr int usual = 3;
      scale(exec, ops);
      if (form.half.size <= usual) {
        constexpr int resident = sizeof(typename Ops::Y) <= 8 ? 1280 : 768;
        return for_each_warp<resident>(label, exec, form.slices(),
                                       MirroredBlocksKernel<Half, Ops, usual>{form.half, ops});
      }
      for_each_warp<768>(label, exec, form.slices(),
                         MirroredBlocksKernel<Half, Ops, largest>{form.half, ops});
    }
  }
};

}  // namespace rowfold::detail
