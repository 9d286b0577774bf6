# Ways to shorten the build of the tools.

# Spares nvcc the sources that hold no kernel, which it compiles several times slower.
function(rowfold_host_only)
  if(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS --host-only)
  endif()
endfunction()

# For sources that take far longer to optimise than to run. nvcc_wrapper warns of a second -O, and
# Debian 12's hipcc cannot compile Kokkos at -O0.
function(rowfold_unoptimised)
  if(Kokkos_ENABLE_HIP)
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -O1)
  elseif(NOT Kokkos_ENABLE_CUDA)
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -O0)
  endif()
endfunction()
