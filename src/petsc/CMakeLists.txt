# librowfoldpetsc.so, where PETSc is found.
include(${PROJECT_SOURCE_DIR}/cmake/Petsc.cmake)
if(NOT TARGET rowfold_petsc)
  if(ROWFOLD_REQUIRE_PETSC)
    message(FATAL_ERROR "The PETSc plug-in cannot be built: ${rowfold_petsc_obstacle}")
  endif()
  message(STATUS "The PETSc plug-in and its tests are left out: ${rowfold_petsc_obstacle}")
  return()
endif()

add_library(rowfoldpetsc MODULE checksums.cpp coarse_inverse.cpp cycle_copy.cpp cycles.cpp
  fingerprint.cpp follower.cpp lane.cpp levels.cpp operations.cpp race.cpp register.cpp rows.cpp
  solves.cpp spaces.cpp stand_in.cpp subject.cpp)
# Most of these read the same long headers.
set_target_properties(rowfoldpetsc PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(rowfoldpetsc PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rowfoldpetsc PRIVATE rowfold::rowfold rowfold_petsc xxHash::xxhash)
if(ROWFOLD_XXHASH_DISPATCH)  # As the file readers have found.
  target_compile_definitions(rowfoldpetsc PRIVATE ROWFOLD_XXHASH_DISPATCH)
endif()
# PETSc may have loaded another Kokkos, so no symbol but the entry point is shared. The library stays
# loaded after PetscFinalize, since Kokkos calls into it when it is finalized.
target_link_options(rowfoldpetsc PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
set_target_properties(rowfoldpetsc PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(ROWFOLD_ENABLE_INSTALL)
  rowfold_find_libraries_from(${CMAKE_INSTALL_FULL_LIBDIR} rowfoldpetsc)
  install(TARGETS rowfoldpetsc LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
