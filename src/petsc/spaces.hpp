// Where the plug-in's work runs: on the host, or on PETSc's own stream of a GPU.
#pragma once

#include <petscvec.h>
#include <Kokkos_Core.hpp>

#include <string_view>
#include <type_traits>

#if (defined(KOKKOS_ENABLE_CUDA) && defined(PETSC_HAVE_CUDA)) || \
    (defined(KOKKOS_ENABLE_HIP) && defined(PETSC_HAVE_HIP))
#define ROWFOLD_PETSC_ON_GPUS
#endif

namespace rowfold::petsc {

using Host = Kokkos::DefaultHostExecutionSpace;
#ifdef ROWFOLD_PETSC_ON_GPUS
using Gpu = Kokkos::DefaultExecutionSpace;
#else
using Gpu = Host;
#endif

template <class Exec>
inline constexpr bool is_gpu = !std::is_same_v<Exec, Host>;

/// Starts Kokkos if nobody has. False if it cannot run: the program has finalized it, or it finds
/// no GPU to start on.
bool kokkos_runs();

/// The seconds that it would take to start Kokkos.
double price_of_starting();

/// Of the memory that Exec works on.
template <class Exec>
PetscMemType memory_type() {
  return !is_gpu<Exec>                             ? PETSC_MEMTYPE_HOST
         : std::string_view(Exec::name()) == "HIP" ? PETSC_MEMTYPE_HIP
                                                   : PETSC_MEMTYPE_CUDA;
}

/// The instance on the stream that PETSc now uses.
Gpu gpu_instance();

/// Calls `body(instance)`.
template <class Body>
auto on_space([[maybe_unused]] bool on_gpu, Body body) {
  if constexpr (is_gpu<Gpu>) {
    if (on_gpu) return body(gpu_instance());
  }
  return body(Host());
}

void log_flops(bool on_gpu, double flops);

/// What PETSc's product takes on a GPU of 2.4 TB/s, for that many rows and entries. To time one
/// would mean to wait for it, so there the plug-in reckons with this.
inline double gpu_product_seconds(double items) {
  return 8e-6 + 5e-12 * items;
}

}  // namespace rowfold::petsc
