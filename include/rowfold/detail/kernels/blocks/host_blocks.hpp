// A BsrMatrix on a CPU: threads take equal shares of its blocks, as row-blocks does with entries.
#pragma once

#include <rowfold/detail/kernels/host/by_rows.hpp>

#include <cstdint>
#include <string>

namespace rowfold::detail {

/// False, with nothing done, if there is no vector routine for this product.
template <class Exec, class Matrix, class Ops>
bool sum_blocks_on_host([[maybe_unused]] const std::string& label,
                        [[maybe_unused]] const Exec& exec, [[maybe_unused]] const Matrix& A,
                        [[maybe_unused]] const Ops& ops) {
  if constexpr (vectorizable_as_real<Exec, Matrix, Ops>) {
    using Plain = Operands<typename Ops::X, typename Ops::Y, max_width>;
    constexpr int sums = most_row_sums<typename Ops::Y>;
    constexpr std::int64_t long_row = 256;
    const SimdRoutines<Matrix, Ops>* routines = routines_for(A);
    if (routines == nullptr || A.block > sums || A.permuted() || takes_a_step(ops)) return false;
    const int width = sums / A.block;
    for (int first = 0; first < ops.vectors(); first += width) {
      const Plain some = ops.template part<max_width>(first, lesser(width, ops.vectors() - first));
      const Spans spans = row_spans(exec, A, some, long_row);
      run_row_spans(label, exec,
                    VectorRowsKernel<Matrix, Plain, sums>{A, spans, some, routines->blocks,
                                                          simd_operands(some)});
    }
    return true;
  } else {
    return false;
  }
}

}  // namespace rowfold::detail
