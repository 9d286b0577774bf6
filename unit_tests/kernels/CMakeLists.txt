add_executable(rowfold_kernels_test
  cases_test.cpp compress_test.cpp kernels_test.cpp meshes_test.cpp property_test.cpp
  wide_ordinals_test.cpp ../epilogue/steps_test.cpp ../parallel/stealing_test.cpp
  ../plan/changes_test.cpp ../plan/options_test.cpp ../plan/tune_test.cpp ../selector/selector_test.cpp ../simd/routines_test.cpp
  ../simd/vector_state_test.cpp ../support/types_compact_complex.cpp
  ../support/types_complex_doubles.cpp ../support/types_doubles.cpp
  ../support/types_floats.cpp ../support/types_integers.cpp)
find_package(rapidcheck REQUIRED)
target_link_libraries(rowfold_kernels_test PRIVATE rowfold_test_support rapidcheck)
set_source_files_properties(../selector/selector_test.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src
  COMPILE_DEFINITIONS ROWFOLD_TUNING_SAMPLES="${PROJECT_SOURCE_DIR}/unit_tests/selector/data")
# The kernels that these call are compiled in types_*.cpp.
rowfold_unoptimised(cases_test.cpp compress_test.cpp meshes_test.cpp ../parallel/stealing_test.cpp
                    ../plan/changes_test.cpp ../plan/options_test.cpp ../plan/tune_test.cpp
                    ../selector/selector_test.cpp)
# Each of these compiles an engine, which takes twice as long at -O3.
if(NOT Kokkos_ENABLE_CUDA)
  set_property(SOURCE ../support/types_complex_doubles.cpp ../support/types_integers.cpp
               wide_ordinals_test.cpp APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
endif()
# The longest suite runs in two halves, so that ctest can spread it over the cores.
foreach(half 0 1)
  add_test(NAME kernels.${half} COMMAND rowfold_kernels_test --gtest_brief=1)
  set_tests_properties(kernels.${half} PROPERTIES
                       ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=${half}")
endforeach()
