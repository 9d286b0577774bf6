// team-per-row for a BsrMatrix: some vector lanes walk one row of a row of blocks.
#pragma once

#include <rowfold/detail/kernels/blocks/by_warps.hpp>
#include <rowfold/detail/kernels/blocks/host_blocks.hpp>
#include <rowfold/detail/kernels/blocks/parameters.hpp>
#include <rowfold/detail/kernels/host/scatter.hpp>
#include <rowfold/detail/kernels/kernel.hpp>
#include <rowfold/detail/kernels/rows/team_per_row.hpp>
#include <rowfold/detail/matrix/statistics.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail {

/// A's pattern counts blocks, and each block's values are row-major. If the pattern is a
/// transposed one, so is the way the blocks are read.
template <class Matrix, class Ops>
struct BlocksKernel {
  using Y = typename Ops::Y;

  Matrix A;
  Ops ops;
  /// A longer row of blocks only scales y.
  std::int64_t long_row;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const auto row = std::int64_t{team.league_rank()} * team.team_size() + team.team_rank();
    if (row >= ops.y_rows) return;
    switch (A.permuted() ? 0 : A.block) {  // Common sizes get an unrolled loop.
      case 2:
        return sum_row<2>(team, row);
      case 3:
        return sum_row<3>(team, row);
      case 4:
        return sum_row<4>(team, row);
      case 5:
        return sum_row<5>(team, row);
      case 6:
        return sum_row<6>(team, row);
      default:
        return sum_row<0>(team, row);
    }
  }

  template <int Known, class Team>
  KOKKOS_FORCEINLINE_FUNCTION void sum_row(const Team& team, std::int64_t row) const {
    const int size = Known > 0 ? Known : A.block;
    const bool transposed = Known == 0 && A.permuted();
    const std::int64_t block_row = row / size;
    const std::int64_t within = (row - block_row * size) * (transposed ? 1 : size);
    const int stride = transposed ? size : 1;
    const std::int64_t begin = A.row_begin(block_row), end = A.row_end(block_row);
    for (int vector = 0; vector < ops.vectors(); ++vector) {
      Y sum(0);
      Kokkos::parallel_reduce(
          Kokkos::ThreadVectorRange(team, begin, end - begin > long_row ? begin : end),
          [&](std::int64_t position, Y& part) {
            const std::int64_t source = transposed ? A.source(position) : position;
            const auto* values = &A.values(source * size * size + within);
            const std::int64_t column = std::int64_t{A.column(position)} * size;
            for (int j = 0; j < size; ++j) {
              part += ops.term(load(values[j * stride]), column + j, vector);
            }
          },
          sum);
      Kokkos::single(Kokkos::PerThread(team), [&] { ops.finish(row, vector, sum); });
    }
  }
};

/// The transposed product: lanes walk one column of a row of blocks, and add to y with atomics.
template <class Matrix, class Ops>
struct BlockScatterKernel {
  Matrix A;
  Ops ops;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const auto index = std::int64_t{team.league_rank()} * team.team_size() + team.team_rank();
    const int block = A.block;
    const std::int64_t block_row = index / block;
    const std::int64_t j = index % block;
    if (block_row >= A.rows) return;
    Kokkos::parallel_for(
        Kokkos::ThreadVectorRange(team, A.row_begin(block_row), A.row_end(block_row)),
        [&](std::int64_t position) {
          const auto* values = &A.values(position * block * block + j);
          for (int vector = 0; vector < ops.vectors(); ++vector) {
            typename Ops::Y sum(0);
            for (std::int64_t i = 0; i < block; ++i) {
              sum += ops.term(load(values[i * block]), block_row * block + i, vector);
            }
            ops.add(std::int64_t{A.column(position)} * block + j, vector, sum);
          }
        });
  }
};

template <class Exec, class Matrix>
class Built<Blocks, Exec, Matrix> : public Kernel {
 public:
  Built(const Exec&, const Matrix&, const Statistics& statistics, const Blocks& parameters)
      : parameters_(parameters) {
    if (statistics.longest <= parameters.long_row) parameters_.long_row = INT64_MAX;
  }

  template <class Ops>
  void apply(const Exec& exec, const Matrix& A, const Ops& ops) const {
    static const std::string label = "rowfold::team-per-row::blocks";
    const bool suits_warps =
        has_warps<Exec> && !A.permuted() && std::int64_t{A.block} * ops.x.row_bytes <= INT32_MAX;
    const std::int64_t long_row = suits_warps ? parameters_.long_row : INT64_MAX;
    const bool by_warps = suits_warps && parameters_.by_warps;
    if (!by_warps && long_row == INT64_MAX && sum_blocks_on_host(label, exec, A, ops)) return;
    if (!by_warps) {
      for_each_row_of_lanes(label, exec, A.rows * A.block, parameters_.lanes,
                            BlocksKernel<Matrix, Ops>{A, ops, long_row});
    }
    if constexpr (has_warps<Exec>) {
      const auto run_warps = [&](std::int64_t tasks, std::int64_t windows) {
        for_each_warp<sizeof(typename Ops::Y) <= 8 ? 1536 : 1024>(
            label, exec, tasks,
            BlockWarpsKernel<Matrix, Ops>(A, ops, long_row, windows, Backend<Exec>::lanes));
      };
      if (by_warps) run_warps(A.rows, 0);
      if (long_row < A.nnz()) run_warps(divide_up(A.nnz(), long_row), divide_up(A.nnz(), long_row));
    }
  }

  template <class Ops>
  void scatter(const Exec& exec, const Matrix& A, const Ops& ops) const {
    static const std::string label = "rowfold::team-per-row::scatter_blocks";
    if constexpr (vectorizable<Exec, Matrix, Ops>) {
      if (simd::table() != nullptr) return scatter_spans(exec, A, ops);
    }
    scale(exec, ops);
    for_each_row_of_lanes(label, exec, A.rows * A.block, parameters_.lanes,
                          BlockScatterKernel<Matrix, Ops>{A, ops});
  }

 private:
  Blocks parameters_;
};

}  // namespace rowfold::detail
