add_library(rowfold_test_support STATIC
  ../support/blocks.cpp ../support/examples.cpp ../support/matrix.cpp ../support/methods.cpp
  ../support/reference.cpp)
target_include_directories(rowfold_test_support PUBLIC ..)
target_link_libraries(rowfold_test_support PUBLIC rowfold::rowfold rowfold_test_main GTest::gmock)

function(rowfold_add_library_test name)
  add_executable(rowfold_${name}_test ${ARGN})
  target_link_libraries(rowfold_${name}_test PRIVATE rowfold_test_support)
  add_test(NAME ${name} COMMAND rowfold_${name}_test)
endfunction()

add_executable(rowfold_kernels_test
  kernels_test.cpp
  cases_test.cpp options_test.cpp property_test.cpp selector_test.cpp stealing_test.cpp
  steps_test.cpp tune_test.cpp vector_state_test.cpp
  ../support/types_complex_doubles.cpp ../support/types_doubles.cpp
  ../support/types_floats.cpp ../support/types_integers.cpp ../support/types_mixed.cpp)
find_package(rapidcheck REQUIRED)
target_link_libraries(rowfold_kernels_test PRIVATE rowfold_test_support rapidcheck)
set_source_files_properties(selector_test.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src
  COMPILE_DEFINITIONS ROWFOLD_TUNING_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/data")
# The kernels that these call are compiled in types_*.cpp.
rowfold_unoptimised(cases_test.cpp options_test.cpp selector_test.cpp stealing_test.cpp
                    tune_test.cpp)
# The longest suite runs in two halves, so that ctest can spread it over the cores.
foreach(half 0 1)
  add_test(NAME kernels.${half} COMMAND rowfold_kernels_test --gtest_brief=1)
  set_tests_properties(kernels.${half} PROPERTIES
                       ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=${half}")
endforeach()

rowfold_add_library_test(api api_test.cpp ../support/events.cpp)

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
