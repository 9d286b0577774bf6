// Reading a matrix from a file. Link rowfold::io.
#pragma once

#include <rowfold/csr.hpp>
#include <rowfold/detail/io/file_matrix.hpp>
#include <rowfold/detail/io/views.hpp>

#include <Kokkos_Core.hpp>

#include <string>

namespace rowfold {

/// Reads Matrix Market, SciPy's save_npz, PETSc's binary or rowfold's own, plain or compressed, and
/// Matrix Market from a tar or zip archive. The path "-" is standard input. Symmetry is expanded,
/// repeated positions are summed, explicit zeros are kept, and each row's columns ascend.
/// A word before the path settles what a PETSc file leaves open, as in "symmetric:A.petsc".
///
/// Throws std::runtime_error, naming the file, line and cause, if the file is broken or ambiguous,
/// or the requested types cannot hold it. Throws std::bad_alloc if memory runs out.
template <class Scalar, class Ordinal = int, class Offset = int,
          class MemorySpace = Kokkos::HostSpace>
Csr<Kokkos::View<Offset*, MemorySpace>, Kokkos::View<Ordinal*, MemorySpace>,
    Kokkos::View<Scalar*, MemorySpace>>
read_matrix(const std::string& path) {
  detail::ViewSink<Scalar, Ordinal, Offset> host(path);
  detail::read_file(path, host);
  return {host.shape.rows, host.shape.cols, detail::copy_to<MemorySpace>(host.row_map),
          detail::copy_to<MemorySpace>(host.entries), detail::copy_to<MemorySpace>(host.values)};
}

}  // namespace rowfold
