# The target rowfold::kokkos_kernels, with which KokkosSparse::spmv runs rowfold. The installed
# package reads this too.

# Sets `result` to the target of the Kokkos Kernels that the project has, or to nothing.
function(_rowfold_kokkos_kernels_target result)
  set(${result} "" PARENT_SCOPE)
  # The second is Trilinos' name, and the third that of an old Trilinos.
  foreach(target Kokkos::kokkoskernels KokkosKernels::all_libs trilinos_kokkoskernels)
    if(TARGET ${target})
      set(${result} ${target} PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

# Neither Trilinos nor a subdirectory tells CMake the version, but each has it in a header. An old
# Trilinos states only Kokkos' version, which goes with it.
function(_rowfold_kokkos_kernels_version target result)
  if(KokkosKernels_VERSION)
    set(${result} ${KokkosKernels_VERSION} PARENT_SCOPE)
    return()
  endif()
  get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
  list(TRANSFORM folders REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1")
  foreach(header KokkosKernels_config.h KokkosCore_config.h)
    foreach(folder IN LISTS folders KokkosKernels_INCLUDE_DIRS)
      if(NOT EXISTS ${folder}/${header})
        continue()
      endif()
      file(STRINGS ${folder}/${header} line REGEX "^#define KOKKOS(KERNELS)?_VERSION ")
      if(line MATCHES " ([0-9])0?([0-9]+)([0-9][0-9])$")
        set(${result} ${CMAKE_MATCH_1}.${CMAKE_MATCH_2}.${CMAKE_MATCH_3} PARENT_SCOPE)
        return()
      endif()
    endforeach()
  endforeach()
  set(${result} "of an unstated version" PARENT_SCOPE)
endfunction()

# The system's Kokkos Kernels fits only the system's Kokkos, so look beside that, or where told.
macro(rowfold_find_kokkos_kernels)
  find_package(KokkosKernels CONFIG QUIET HINTS ${Kokkos_DIR}/../KokkosKernels
               NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)
endmacro()

# rowfold_add_back_end(INCLUDE_FOLDER OBSTACLE [SEEK]): adds the target, or else sets OBSTACLE to
# the reason. Without SEEK it takes only a Kokkos Kernels that the project already has.
function(rowfold_add_back_end include_folder obstacle)
  set(${obstacle} "" PARENT_SCOPE)
  if(TARGET rowfold::kokkos_kernels)
    return()
  endif()
  _rowfold_kokkos_kernels_target(kokkos_kernels)
  if(NOT kokkos_kernels AND "SEEK" IN_LIST ARGN)
    rowfold_find_kokkos_kernels()
    _rowfold_kokkos_kernels_target(kokkos_kernels)
  endif()
  if(NOT kokkos_kernels)
    set(${obstacle} "rowfold::kokkos_kernels needs Kokkos Kernels, which was not found." PARENT_SCOPE)
    return()
  endif()

  _rowfold_kokkos_kernels_version(${kokkos_kernels} version)
  # Patch 99 is Kokkos Kernels' name for work on the next release.
  if(NOT version VERSION_GREATER_EQUAL 4.5 OR NOT version VERSION_LESS 4.7.99)
    set(${obstacle} "rowfold::kokkos_kernels is tested with Kokkos Kernels 4.5 to 4.7, \
but found Kokkos Kernels ${version}." PARENT_SCOPE)
    return()
  endif()

  add_library(rowfold::kokkos_kernels INTERFACE IMPORTED GLOBAL)
  target_link_libraries(rowfold::kokkos_kernels INTERFACE rowfold::rowfold ${kokkos_kernels})
  target_include_directories(rowfold::kokkos_kernels INTERFACE
                             ${include_folder}/rowfold/kokkos_kernels/hooks)
  # Compilers search system folders last, so this puts the hooks before an installed Kokkos Kernels
  # in any order of linking. CMake knows the property from 3.23 on, and the check catches the rest.
  set_target_properties(rowfold::kokkos_kernels PROPERTIES IMPORTED_NO_SYSTEM ON)
  target_compile_options(rowfold::kokkos_kernels INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX,CUDA,HIP>:SHELL:-include rowfold_check_include_order.hpp>")
endfunction()

# For a project that has not asked for the target: it is there if it can be, and nothing is sought.
function(rowfold_offer_back_end include_folder)
  _rowfold_kokkos_kernels_target(kokkos_kernels)
  rowfold_add_back_end(${include_folder} obstacle)
  if(kokkos_kernels AND obstacle)
    message(STATUS "${obstacle} That target is left out.")
  endif()
endfunction()

# For rowfold's own CMakeLists.txt. The project above it may find Kokkos Kernels before or after.
function(rowfold_add_back_end_from_sources)
  set(include_folder ${PROJECT_SOURCE_DIR}/include)
  if(ROWFOLD_REQUIRE_KOKKOS_KERNELS)
    rowfold_add_back_end(${include_folder} obstacle SEEK)
    if(obstacle)
      message(FATAL_ERROR "${obstacle}")
    endif()
  elseif(NOT PROJECT_IS_TOP_LEVEL)
    rowfold_add_back_end(${include_folder} obstacle)
    get_directory_property(above PARENT_DIRECTORY)
    # A deferred call would read its variables only when it runs.
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${above}]]
                              CALL rowfold_offer_back_end [[${include_folder}]])")
  endif()
endfunction()
