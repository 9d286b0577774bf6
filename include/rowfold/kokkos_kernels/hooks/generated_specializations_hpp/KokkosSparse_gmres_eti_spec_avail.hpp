// Stands before Kokkos Kernels' list of the GMRES solvers in its library, which were compiled
// without rowfold. With the list hidden, a caller compiles its own, where Kokkos Kernels allows it.
#pragma once

#include <KokkosKernels_config.h>

#if defined(KOKKOSKERNELS_ETI_ONLY) || KOKKOSKERNELS_IMPL_COMPILE_LIBRARY
#pragma GCC system_header  // Or -Wpedantic would report the next line.
#include_next <generated_specializations_hpp/KokkosSparse_gmres_eti_spec_avail.hpp>
#endif
