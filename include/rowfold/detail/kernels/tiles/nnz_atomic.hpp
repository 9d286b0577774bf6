// nnz-atomic: each warp takes an equal run of entries, sums the rows within it, and adds them to y
// with atomics. The plan keeps every entry's row.
#pragma once

#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/kernels/tiles/parameters.hpp>
#include <rowfold/detail/kernels/tiles/tile.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail {

template <class Matrix, class Ops>
struct NnzAtomicKernel {
  using Y = typename Ops::Y;
  using Index = typename Matrix::Index;
  static constexpr int run = lesser(run_for<Y>, 5);

  template <class Warp>
  struct Scratch {
    Y sums[Warp::lanes * run];
    Index rows[Warp::lanes * run];
  };

  Matrix A;
  Array<Index> rows;
  Ops ops;

  template <class Warp>
  KOKKOS_FUNCTION void operator()(const Warp& warp, std::int64_t index,
                                  Scratch<Warp>& scratch) const {
    Tile<Matrix, Warp, run> tile;
    const std::int64_t first = index * tile.size;
    tile.count = static_cast<int>(lesser<std::int64_t>(A.nnz() - first, int{tile.size}));
    tile.load_columns(warp, A, A.first + first);
    tile.load_values(warp, A, A.first + first);

    // For this tile, its last entry ends a row too.
    const auto row_at = [&](int entry) {
      return entry < tile.count ? load(rows(first + entry)) : -1;
    };
    PerLane<unsigned, Warp> bits{};
    for (int lane : warp) {
      ROWFOLD_UNROLL
      for (int k = 0; k < run; ++k) {
        if (row_at(lane * run + k) != row_at(lane * run + k + 1)) bits[lane] |= 1U << k;
      }
    }
    const RowEnds<Warp, run> ends(warp, bits);
    for (int lane : warp) {
      Index* next = scratch.rows + ends.before[lane];
      ROWFOLD_UNROLL
      for (int k = 0; k < run; ++k) {
        if ((bits[lane] >> k & 1) != 0) *next++ = row_at(lane * run + k);
      }
    }

    for (int vector = 0; vector < ops.vectors(); ++vector) {
      sum_rows(warp, tile.multiply(warp, ops, vector), ends, Y(0), scratch.sums);
      for (int lane : warp) {
        for (int n = lane; n < ends.total; n += Warp::lanes) {
          ops.add(scratch.rows[n], vector, scratch.sums[n]);
        }
      }
    }
  }
};

template <class Exec, class Matrix>
class Built<NnzAtomic, Exec, Matrix> : public Kernel {
  using Index = typename Matrix::Index;

 public:
  static std::size_t bytes_needed(const Statistics& statistics, const NnzAtomic&) {
    return statistics.nnz * sizeof(Index);
  }

  Built(const Exec& exec, const Matrix& A, const Statistics&, const NnzAtomic&) {
    storage_ = {exec, "rowfold::nnz-atomic::rows", [&](Carver& carve) { carve(rows_, A.nnz()); }};
    list_rows(exec, A.graph(), rows_);
  }

  std::size_t bytes() const { return storage_.bytes(); }

  template <class Ops>
  void apply(const Exec& exec, const Matrix& A, const Ops& ops) const {
    using Functor = NnzAtomicKernel<Matrix, Ops>;
    static const std::string label = "rowfold::nnz-atomic";
    scale(exec, ops);
    for_each_warp(label, exec, divide_up(A.nnz(), Backend<Exec>::lanes * Functor::run),
                  Functor{A, rows_, ops});
  }

 private:
  Array<Index> rows_;
  Storage<Exec> storage_;
};

}  // namespace rowfold::detail
