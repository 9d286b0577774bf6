rowfold_add_library_test(api api_test.cpp ../support/events.cpp)

foreach(program released static_handle fast_math narrow_atomics)
  add_executable(rowfold_${program}_test programs/${program}.cpp)
  target_link_libraries(rowfold_${program}_test PRIVATE rowfold::rowfold)
  add_test(NAME program.${program} COMMAND rowfold_${program}_test)
endforeach()
rowfold_unoptimised(programs/released.cpp programs/static_handle.cpp)
target_compile_options(rowfold_fast_math_test PRIVATE -ffast-math)

if("CUDA" IN_LIST Kokkos_DEVICES)
  rowfold_add_library_test(cuda cuda_test.cpp)
else()
  # A test builds this, and reads the errors as GCC and Clang word them.
  add_library(rowfold_wrong_types OBJECT EXCLUDE_FROM_ALL wrong_types/calls.cpp)
  set_target_properties(rowfold_wrong_types PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(rowfold_wrong_types PRIVATE -fsyntax-only
                         $<$<CXX_COMPILER_ID:Clang,AppleClang,IntelLLVM>:-ferror-limit=0>)
  target_link_libraries(rowfold_wrong_types PRIVATE rowfold::rowfold)
  add_test(NAME wrong_types
           COMMAND ${CMAKE_COMMAND} -DBUILD=${CMAKE_BINARY_DIR} -DTARGET=rowfold_wrong_types
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/wrong_types/check.cmake)
endif()

add_subdirectory(drop_in)
add_subdirectory(kokkos_kernels)
