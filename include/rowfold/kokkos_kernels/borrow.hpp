// A matrix's arrays without a share in their ownership, for a rowfold handle to keep.
//
// Kokkos Kernels' handle holds no reference to A, and callers rely on that: Tpetra counts
// references to learn whether a device is still using its arrays.
#pragma once

#include <rowfold/csr.hpp>

#include <KokkosSparse_BsrMatrix.hpp>
#include <Kokkos_Core.hpp>

namespace rowfold::detail::kokkos_kernels {

template <class View>
using Unowned = Kokkos::View<typename View::const_data_type, typename View::array_layout,
                             typename View::device_type, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

template <class View>
Unowned<View> unowned(const View& view) {
  return view;
}

/// An unmanaged BsrMatrix would not do: with const ordinals it cannot be assigned to.
template <class Rows>
struct WithBlocks : Rows {
  int block_size;

  int blockDim() const { return block_size; }
};

template <class Matrix>
auto borrow(const Matrix& A) {
  auto rows = csr(A.numRows(), A.numCols(), unowned(A.graph.row_map), unowned(A.graph.entries),
                  unowned(A.values));
  if constexpr (KokkosSparse::Experimental::is_bsr_matrix<Matrix>::value) {
    return WithBlocks<decltype(rows)>{rows, static_cast<int>(A.blockDim())};
  } else {
    return rows;
  }
}

}  // namespace rowfold::detail::kokkos_kernels
