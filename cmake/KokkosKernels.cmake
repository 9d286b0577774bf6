# Offers an installed Kokkos Kernels, if there is one, to the including folder as
# rowfold_kokkos_kernels. Only the benchmark, tests and examples use it.

rowfold_find_kokkos_kernels()
if(NOT KokkosKernels_FOUND)
  return()
endif()

add_library(rowfold_kokkos_kernels INTERFACE IMPORTED)
target_link_libraries(rowfold_kokkos_kernels INTERFACE rowfold::kokkos)
if(TARGET Kokkos::kokkoskernels)
  target_link_libraries(rowfold_kokkos_kernels INTERFACE Kokkos::kokkoskernels)
else()
  target_include_directories(rowfold_kokkos_kernels INTERFACE ${KokkosKernels_INCLUDE_DIRS})
  target_link_libraries(rowfold_kokkos_kernels INTERFACE ${KokkosKernels_LIBRARIES})
endif()

if(NOT Kokkos_VERSION VERSION_GREATER_EQUAL 4)
  # Version 3.4 copies functors with unset members, which GCC reports even in a system header.
  target_compile_options(rowfold_kokkos_kernels INTERFACE
                         $<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized -Wno-maybe-uninitialized>)
endif()
