// Runs a compressed form in which a lane sums a whole row. `Rows` provides:
//
//   Y sum(row, ops) const;                         one row, on any back end
//   void finish(routines, first, last, ops) const; a run of rows, by a CPU's vector loops
#pragma once

#include <rowfold/detail/backend/simd.hpp>
#include <rowfold/detail/epilogue/sweep.hpp>
#include <rowfold/detail/kernels/host/host.hpp>
#include <rowfold/detail/kernels/kernel.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string>
#include <type_traits>

namespace rowfold::detail {

template <class Exec, class Matrix, class Ops>
inline constexpr bool decodes_on_host =
    vectorizable<Exec, Matrix, Ops>&& std::is_floating_point_v<typename Ops::Y>&&
        std::is_same_v<typename Ops::Y, typename Matrix::Scalar>;

template <class Rows, class Ops>
struct LaneRowsKernel {
  Rows rows;
  Ops ops;

  template <class Warp>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Warp& warp, std::int64_t slice) const {
    for (int lane : warp) {
      const std::int64_t row = slice * Warp::lanes + lane;
      if (row < ops.y_rows) ops.finish(row, 0, rows.sum(row, ops));
    }
  }
};

/// The rows in a task of a CPU's.
inline constexpr std::int64_t vector_run = 2 * sweep_rows;

template <class Rows, class Ops>
struct VectorRunsKernel {
  Rows rows;
  Ops ops;

  void operator()(std::int64_t task) const {
    const std::int64_t first = task * vector_run, last = lesser(first + vector_run, ops.y_rows);
    rows.finish(*simd::routines<typename Ops::Y>(), first, last, ops.one(0));
    sweep(ops, first, last);
  }
};

struct WholeRows : Kernel {
  template <class Exec, class Matrix, class AnyForm, class Ops>
  std::int64_t fused_tasks(const Exec&, const Matrix& A, const AnyForm&,
                           [[maybe_unused]] const Ops& ops) const {
    if constexpr (decodes_on_host<Exec, Matrix, Ops>) {
      if (has_contiguous_routines(ops)) return divide_up(A.rows, vector_run);
    }
    return divide_up(A.rows, Backend<Exec>::lanes);
  }

  template <class Exec, class Matrix, class Rows, class Ops>
  void run(const std::string& label, const Exec& exec, const Matrix& A, const Rows& rows,
           const Ops& ops) const {
    const std::int64_t tasks = fused_tasks(exec, A, rows, ops);
    if constexpr (decodes_on_host<Exec, Matrix, Ops>) {
      if (has_contiguous_routines(ops)) {
        // An entry is about a quarter of the work of one in a plain row.
        return for_each_on_host(label, exec, tasks, A.rows + A.nnz() / 4,
                                tallied(VectorRunsKernel<Rows, Ops>{rows, ops}));
      }
    }
    constexpr int resident = sizeof(typename Ops::Y) <= 8 ? 1536 : 1024;
    for_each_warp<resident>(label, exec, tasks, tallied(LaneRowsKernel<Rows, Ops>{rows, ops}));
  }
};

}  // namespace rowfold::detail
