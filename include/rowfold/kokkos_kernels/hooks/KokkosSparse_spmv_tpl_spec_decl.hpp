// Stands before Kokkos Kernels' header of this name, to add rowfold's overloads of its spmv.
//
// KokkosSparse_spmv.hpp could not serve: other headers name it in quotes, and so find the one in
// their own folder. This one is always sought on the include path, before spmv is declared.
#pragma once

#include <KokkosKernels_config.h>

// cmake/KokkosKernelsBackEnd.cmake has the same range, for the Kokkos Kernels that CMake found.
#if KOKKOSKERNELS_VERSION < 40500 || KOKKOSKERNELS_VERSION >= 40799
#error "rowfold::kokkos_kernels is tested with Kokkos Kernels 4.5 to 4.7, and this is another"
#endif

#include <rowfold/kokkos_kernels/overloads.hpp>

#pragma GCC system_header  // Or -Wpedantic would report the next line.
#include_next <KokkosSparse_spmv_tpl_spec_decl.hpp>
