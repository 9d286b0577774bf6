# An application of someone else's, which gets rowfold::kokkos_kernels in one WAY.
cmake_minimum_required(VERSION 3.21)
project(outside LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)  # Kokkos asks for this.
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)  # Objects need not wait for rowfold's library.

find_package(Kokkos REQUIRED)
if(WAY STREQUAL "find_package")
  find_package(rowfold REQUIRED COMPONENTS kokkos_kernels)
elseif(WAY STREQUAL "add_subdirectory")
  add_subdirectory(${SOURCE} rowfold)
elseif(WAY STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(rowfold GIT_REPOSITORY ${SOURCE} GIT_TAG main)
  FetchContent_MakeAvailable(rowfold)
endif()
# Finding it after rowfold, and linking it before, are the harder orders.
if(NOT TARGET KokkosKernels::all_libs)
  find_package(KokkosKernels REQUIRED)
endif()

file(CONFIGURE OUTPUT hooked.cpp CONTENT "#include <KokkosSparse_spmv_spec.hpp>
static_assert(ROWFOLD_VERSION > 0);\n")
add_library(hooked OBJECT ${PROJECT_BINARY_DIR}/hooked.cpp)
target_link_libraries(hooked PRIVATE KokkosKernels::all_libs rowfold::kokkos_kernels)

# This must not compile, since Kokkos Kernels' folder comes first, as a subdirectory's would.
get_target_property(folders KokkosKernels::all_libs INTERFACE_INCLUDE_DIRECTORIES)
add_library(hidden OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/hooked.cpp)
target_include_directories(hidden PRIVATE ${folders})
target_link_libraries(hidden PRIVATE rowfold::kokkos_kernels)
set_target_properties(hidden PROPERTIES NO_SYSTEM_FROM_IMPORTED ON)
