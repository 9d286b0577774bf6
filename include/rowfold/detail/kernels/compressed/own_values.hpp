// What a CPU does with vectors that a compressed form's routines cannot take.
#pragma once

#include <rowfold/detail/kernels/host/row_blocks.hpp>

namespace rowfold::detail {

/// Such vectors never come with a step, since the form has no fused tasks for them.
template <class Exec, class Matrix, class Ops>
void multiply_by_own_values([[maybe_unused]] const Exec& exec, [[maybe_unused]] const Matrix& A,
                            [[maybe_unused]] const Ops& ops) {
  if constexpr (!Backend<Exec>::gpu && !is_fused<Ops>) {
    Built<RowBlocks, Exec, Matrix>(exec, A, size_of(A), {}).apply(exec, A, ops);
  }
}

}  // namespace rowfold::detail
