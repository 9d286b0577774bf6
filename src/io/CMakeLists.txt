# The file readers and writers. None of their sources includes Kokkos.
find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
find_package(xxHash MODULE REQUIRED)

add_library(rowfold_io
  binary_reader.cpp binary_writer.cpp cache.cpp checksum.cpp input.cpp market_reader.cpp
  market_writer.cpp members.cpp npy_array.cpp npz_reader.cpp numbers.cpp output.cpp pages.cpp
  petsc_clues.cpp petsc_reader.cpp petsc_triangle.cpp read_file.cpp scanner.cpp sort_rows.cpp
  source.cpp triplets.cpp unpacker.cpp)
add_library(rowfold::io ALIAS rowfold_io)
set_target_properties(rowfold_io PROPERTIES EXPORT_NAME io POSITION_INDEPENDENT_CODE ON)
target_link_libraries(rowfold_io
  PUBLIC rowfold::rowfold
  PRIVATE LibArchive::LibArchive ZLIB::ZLIB xxHash::xxhash)
rowfold_install_library(rowfold_io)

# Only some builds of xxHash can choose the vector unit at run time.
include(CheckCXXSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES xxHash::xxhash)
check_cxx_symbol_exists(XXH3_64bits_update_dispatch xxh_x86dispatch.h ROWFOLD_XXHASH_DISPATCH)
if(ROWFOLD_XXHASH_DISPATCH)
  set_property(SOURCE checksum.cpp PROPERTY COMPILE_DEFINITIONS ROWFOLD_XXHASH_DISPATCH)
endif()
