# A whole program for each way to use an installed rowfold. Those whose libraries are missing are
# left out.
#
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=<rowfold's prefix> -DCMAKE_BUILD_TYPE=Release
#   cmake --build build && ctest --test-dir build --verbose
cmake_minimum_required(VERSION 3.21)
project(rowfold_examples LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)  # Kokkos asks for this.
enable_testing()

find_package(rowfold 0.2 REQUIRED OPTIONAL_COMPONENTS kokkos_kernels)

# A handle, a packed plan and a multigrid cycle need only Kokkos.
foreach(name handle newton multigrid)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE rowfold::rowfold)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
set_tests_properties(handle PROPERTIES PASS_REGULAR_EXPRESSION "(^|\n)500\n")

# A Kokkos Kernels program with its calls changed, and one unchanged. The target brings both
# rowfold and Kokkos Kernels.
if(TARGET rowfold::kokkos_kernels)
  foreach(name drop_in time_spmv)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE rowfold::kokkos_kernels)
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)

# A PETSc program links PETSc alone, and loads the plug-in when it runs.
find_package(PkgConfig QUIET)
pkg_check_modules(PETSC QUIET IMPORTED_TARGET PETSc)
find_file(ROWFOLD_PLUG_IN librowfoldpetsc.so PATHS ${rowfold_DIR}/../.. NO_DEFAULT_PATH)
if(MPI_FOUND AND PETSC_FOUND AND ROWFOLD_PLUG_IN)
  add_executable(petsc petsc.cpp)
  target_link_libraries(petsc PRIVATE PkgConfig::PETSC MPI::MPI_CXX)
  add_test(NAME petsc COMMAND petsc -side 32 -solves 2 -ksp_type cg -pc_type gamg -ksp_view
                              -dll_append ${ROWFOLD_PLUG_IN} -rowfold -mat_rowfold_wait 0)
  set_tests_properties(petsc PROPERTIES PASS_REGULAR_EXPRESSION "rowfold: runs the cycle"
                                        FAIL_REGULAR_EXPRESSION "PETSC ERROR")
endif()

# Belos with MueLu. rowfold must have been built with the Kokkos of the same Trilinos.
if(EXISTS ${Kokkos_DIR}/../../libtrilinos_muelu.so)
  # Debian's CMake files for MueLu load those of packages that it does not depend on.
  set(packages muelu ifpack2 xpetra belos tpetra teuchos kokkoskernels)
  list(TRANSFORM packages REPLACE ".+" "${Kokkos_DIR}/../../libtrilinos_\\0*.so")
  file(GLOB trilinos ${packages})
  set(trilinos_headers /usr/include/trilinos)
else()
  find_package(Belos QUIET)
  find_package(MueLu QUIET)
  if(Belos_FOUND AND MueLu_FOUND)
    set(trilinos ${MueLu_LIBRARIES} ${Belos_LIBRARIES})
    set(trilinos_headers ${MueLu_INCLUDE_DIRS} ${Belos_INCLUDE_DIRS})
  endif()
endif()
if(MPI_FOUND AND trilinos)
  add_executable(muelu muelu.cpp)
  target_include_directories(muelu SYSTEM PRIVATE ${trilinos_headers})
  target_link_libraries(muelu PRIVATE rowfold::rowfold ${trilinos} MPI::MPI_CXX)
  add_test(NAME muelu COMMAND muelu)
endif()
