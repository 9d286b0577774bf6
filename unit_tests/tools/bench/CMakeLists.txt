set(sources generators_test.cpp operands_test.cpp overview_test.cpp run_test.cpp)
add_executable(rowfold_tools_test ${sources})
target_link_libraries(rowfold_tools_test PRIVATE rowfold_bench_runner rowfold_test_main GTest::gmock)
rowfold_unoptimised(${sources})
add_test(NAME tools COMMAND rowfold_tools_test)

# A distribution's matplotlib belongs to its own Python, which need not be first on the PATH.
find_program(ROWFOLD_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
set(topics bench thin suite tables frameworks plots tuner tuning_file)
set(environment ROWFOLD=$<TARGET_FILE:rowfold_cli> ROWFOLD_BENCH=$<TARGET_FILE:rowfold-bench>
                ROWFOLD_TUNE=$<TARGET_FILE:rowfold-tune> ROWFOLD_TEST_DATA=${ROWFOLD_TEST_DATA})
if(TARGET rowfold_time_multigrid)
  add_dependencies(rowfold_tools_test rowfold_time_multigrid)
  list(APPEND topics multigrid)
  list(APPEND environment ROWFOLD_TIME_MULTIGRID=$<TARGET_FILE:rowfold_time_multigrid>)
endif()
foreach(topic ${topics})
  add_test(NAME tools.${topic} COMMAND ${ROWFOLD_TEST_PYTHON} -B -m unittest test_${topic}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(tools.${topic} PROPERTIES ENVIRONMENT "${environment}"
                                                 SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
endforeach()
