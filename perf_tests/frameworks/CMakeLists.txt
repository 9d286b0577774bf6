# Whole solves under PETSc, Trilinos and plain Kokkos. See time_frameworks.py.
add_library(rowfold_frameworks_systems STATIC EXCLUDE_FROM_ALL systems.cpp)
target_link_libraries(rowfold_frameworks_systems PUBLIC rowfold_tools_support)
add_custom_target(rowfold_frameworks)
add_dependencies(rowfold_frameworks rowfold_cli)

if(TARGET rowfold_kokkos_kernels)
  add_executable(rowfold_time_multigrid EXCLUDE_FROM_ALL multigrid/main.cpp)
  target_include_directories(rowfold_time_multigrid PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(rowfold_time_multigrid PRIVATE
    rowfold::rowfold rowfold_frameworks_systems rowfold_kokkos_kernels)
  add_dependencies(rowfold_frameworks rowfold_time_multigrid)
endif()

if(NOT TARGET rowfoldpetsc AND NOT TARGET rowfold_muelu)
  return()
endif()
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_FOUND)
  return()
endif()

add_library(rowfold_frameworks_common STATIC EXCLUDE_FROM_ALL timed_run.cpp)
target_link_libraries(rowfold_frameworks_common PUBLIC rowfold_frameworks_systems
  $<IF:$<TARGET_EXISTS:rowfold_petscs_mpi>,rowfold_petscs_mpi,MPI::MPI_CXX>)

if(TARGET rowfoldpetsc)
  add_executable(rowfold_time_petsc EXCLUDE_FROM_ALL petsc.cpp)
  target_link_libraries(rowfold_time_petsc PRIVATE rowfold_frameworks_common rowfold_petsc)
  add_executable(rowfold_time_rhythm EXCLUDE_FROM_ALL rhythm.cpp)
  target_include_directories(rowfold_time_rhythm PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(rowfold_time_rhythm PRIVATE rowfold_petsc)
  add_dependencies(rowfold_frameworks rowfold_time_petsc rowfold_time_rhythm rowfoldpetsc)
endif()
if(TARGET rowfold_muelu)
  add_executable(rowfold_time_trilinos EXCLUDE_FROM_ALL trilinos.cpp)
  target_link_libraries(rowfold_time_trilinos PRIVATE
    rowfold_frameworks_common rowfold_tpetra_operator rowfold_muelu)
  add_dependencies(rowfold_frameworks rowfold_time_trilinos)
endif()
