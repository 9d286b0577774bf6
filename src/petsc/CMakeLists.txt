# librowfoldpetsc.so, where PETSc is found.
include(${PROJECT_SOURCE_DIR}/cmake/Petsc.cmake)
if(NOT TARGET rowfold_petsc)
  message(STATUS "The PETSc plug-in and its tests are left out: ${rowfold_petsc_obstacle}")
  return()
endif()

add_library(rowfoldpetsc MODULE cycle_copy.cpp cycles.cpp follower.cpp lane.cpp
  levels.cpp operations.cpp race.cpp register.cpp solves.cpp stand_in.cpp subject.cpp)
target_include_directories(rowfoldpetsc PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rowfoldpetsc PRIVATE rowfold::rowfold rowfold_petsc xxHash::xxhash)
if(ROWFOLD_XXHASH_DISPATCH)  # As the file readers have found.
  set_property(SOURCE subject.cpp PROPERTY COMPILE_DEFINITIONS ROWFOLD_XXHASH_DISPATCH)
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
