// mirrored-blocks: a symmetric matrix of dense blocks keeps only the blocks on and above the
// diagonal. Each serves its own rows, and with its transpose the rows of its mirror image, to which
// neighbouring lanes add with atomics. A block's terms share one atomic for each row, which is what
// makes that pay.
#pragma once

#include <rowfold/detail/kernels/compressed/block_half.hpp>
#include <rowfold/detail/kernels/compressed/parameters.hpp>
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
  using Index = typename Half::Index;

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
        walk<Warp>(slice, lane, static_cast<Index>(top_of(lane)), sums[lane]);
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
  KOKKOS_FORCEINLINE_FUNCTION void walk(std::int64_t slice, int lane, Index top,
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
    const Index* columns = &half.columns(first * half.abreast + lane / size);
    const auto* values = &half.values(first * size * Warp::lanes + lane);
    // The next column is loaded a step ahead, so that no value or factor waits for it.
    for (Index next = load(*columns); next != half.no_block;) {
      const Index column = next;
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

template <class Exec, class Matrix>
class Built<MirroredBlocks, Exec, Matrix> : public Kernel {
  static constexpr int lanes = Backend<Exec>::lanes;
  using Half = BlockHalf<Matrix, lanes>;

 public:
  static std::size_t bytes_needed(const Statistics& statistics, const MirroredBlocks& parameters) {
    const double values = parameters.most_share * static_cast<double>(statistics.nnz);
    const std::int64_t steps = static_cast<std::int64_t>(values) / (parameters.size * lanes);
    Half half{parameters.size, lanes / parameters.size, {}, {}, {}};
    return bytes_of([&](Carver& carve) { lay_out_slices(carve, half, statistics.rows); }) +
           bytes_of([&](Carver& carve) { lay_out_steps(carve, half, steps); });
  }

  Built(const Exec& exec, const Matrix& A, const Statistics&, const MirroredBlocks& parameters)
      : half_{parameters.size, lanes / parameters.size, {}, {}, {}} {
    if constexpr (has_warps<Exec>) {
      finding_ = find_symmetric_blocks(exec, A, half_.size);
      if (!finding_.pays) return;
      slices_ = {exec, "rowfold::mirrored-blocks",
                 [&](Carver& carve) { lay_out_slices(carve, half_, A.rows); }};
      for_each_index("rowfold::mirrored-blocks::count", exec, slices() + 1,
                     CountBlockSteps<Matrix, Half>{A, half_});
      const std::int64_t steps = exclusive_scan(exec, half_.first_steps);
      if (static_cast<double>(steps * half_.size * lanes) >
          parameters.most_share * static_cast<double>(A.nnz())) {
        finding_ = {false, "A's rows of blocks are too uneven"};
        return;
      }
      steps_ = {exec, "rowfold::mirrored-blocks",
                [&](Carver& carve) { lay_out_steps(carve, half_, steps); }};
      store(exec, A);
    }
  }

  std::size_t bytes() const { return slices_.bytes() + steps_.bytes(); }
  const Finding& finding() const { return finding_; }

  void compress([[maybe_unused]] const Exec& exec, [[maybe_unused]] const Matrix& A) {
    if constexpr (has_warps<Exec>) {
      finding_ = find_symmetric_blocks(exec, A, half_.size);
      if (finding_.pays) store(exec, A);
    }
  }

  template <class Ops>
  void apply([[maybe_unused]] const Exec& exec, const Matrix&,
             [[maybe_unused]] const Ops& ops) const {
    if constexpr (has_warps<Exec>) {
      static const std::string label = "rowfold::mirrored-blocks";
      constexpr int usual = 3, largest = MirroredBlocks::largest;
      scale(exec, ops);
      if (half_.size <= usual) {
        constexpr int resident = sizeof(typename Ops::Y) <= 8 ? 1280 : 768;
        return for_each_warp<resident>(label, exec, slices(),
                                       MirroredBlocksKernel<Half, Ops, usual>{half_, ops});
      }
      for_each_warp<768>(label, exec, slices(),
                         MirroredBlocksKernel<Half, Ops, largest>{half_, ops});
    }
  }

 private:
  static void lay_out_slices(Carver& carve, Half& half, std::int64_t rows) {
    carve(half.first_steps, divide_up(rows, half.abreast * half.size) + 1);
  }

  static void lay_out_steps(Carver& carve, Half& half, std::int64_t steps) {
    carve(half.columns, steps * half.abreast);
    carve(half.values, steps * half.size * lanes);
  }

  std::int64_t slices() const { return static_cast<std::int64_t>(half_.first_steps.extent(0)) - 1; }

  void store(const Exec& exec, const Matrix& A) {
    for_each_warp("rowfold::mirrored-blocks::fill", exec, slices(),
                  FillBlockHalf<Matrix, Half>{A, half_});
    finding_.bytes = bytes();
  }

  Half half_;
  Storage<Exec> slices_, steps_;
  Finding finding_ = no_symmetric_blocks();
};

}  // namespace rowfold::detail
