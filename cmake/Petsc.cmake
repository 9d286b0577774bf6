# Offers PETSc as rowfold_petsc if the plug-in can serve it, and otherwise sets
# rowfold_petsc_obstacle to the reason.
include(CheckCXXSourceCompiles)
include(CheckLinkerFlag)
include(CMakePushCheckState)

if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP OR Kokkos_DEVICES MATCHES "CUDA|HIP")
  set(rowfold_petsc_obstacle "it serves matrices on the host, and this Kokkos would take a GPU")
  return()
endif()

check_linker_flag(CXX LINKER:-z,nodelete ROWFOLD_LINKER_FITS_A_PLUG_IN)
if(APPLE OR NOT ROWFOLD_LINKER_FITS_A_PLUG_IN)
  set(rowfold_petsc_obstacle
      "it needs a linker that takes -z nodelete and --version-script, which macOS and Windows lack")
  return()
endif()

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(ROWFOLD_PETSC QUIET IMPORTED_TARGET GLOBAL PETSc>=3.18)
endif()
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT ROWFOLD_PETSC_FOUND OR NOT MPI_FOUND)
  set(rowfold_petsc_obstacle "they need MPI, and a PETSc of 3.18 or later that pkg-config finds")
  return()
endif()

list(PREPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
find_package(xxHash MODULE QUIET)
if(NOT xxHash_FOUND)
  set(rowfold_petsc_obstacle "it needs xxHash")
  return()
endif()

cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_QUIET ON)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::ROWFOLD_PETSC MPI::MPI_CXX)
check_cxx_source_compiles("#include <petscsys.h>
  int main() { static_assert(sizeof(PetscScalar) == sizeof(PetscReal), \"\"); }"
  ROWFOLD_PETSC_IS_REAL)
set(CMAKE_REQUIRED_FLAGS -fPIC)
set(CMAKE_REQUIRED_LINK_OPTIONS -shared)
set(CMAKE_REQUIRED_LIBRARIES rowfold::kokkos)
check_cxx_source_compiles("#include <Kokkos_Core.hpp>
  int main() { Kokkos::initialize(); }" ROWFOLD_KOKKOS_FITS_A_PLUG_IN)
cmake_pop_check_state()
if(NOT ROWFOLD_PETSC_IS_REAL)
  set(rowfold_petsc_obstacle "this PETSc's scalars are not real")
  return()
elseif(NOT ROWFOLD_KOKKOS_FITS_A_PLUG_IN)
  set(rowfold_petsc_obstacle "Kokkos was built without CMAKE_POSITION_INDEPENDENT_CODE")
  return()
endif()

# A static Kokkos is hidden inside the plug-in. Of two shared ones, the loader would mix the symbols.
if(TARGET Kokkos::kokkoscore)
  get_target_property(ours Kokkos::kokkoscore LOCATION)
  execute_process(COMMAND ldd ${ROWFOLD_PETSC_LINK_LIBRARIES} OUTPUT_VARIABLE loaded ERROR_QUIET)
  if(ours MATCHES "[.]so" AND loaded MATCHES "=> ([^ ]*kokkoscore[^ ]*)")
    file(REAL_PATH ${CMAKE_MATCH_1} theirs)
    file(REAL_PATH ${ours} ours)
    if(NOT ours STREQUAL theirs)
      set(rowfold_petsc_obstacle "PETSc loads ${theirs}, so any other Kokkos must be static")
      return()
    endif()
  endif()
endif()

add_library(rowfold_petsc INTERFACE IMPORTED GLOBAL)
target_link_libraries(rowfold_petsc INTERFACE PkgConfig::ROWFOLD_PETSC MPI::MPI_CXX)
