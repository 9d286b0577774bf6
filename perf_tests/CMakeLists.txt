find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_custom_target(rowfold_bench_commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR}
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/commit.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/commit.cmake
  BYPRODUCTS commit.cpp)

# Everything but the contenders, so that tests can bring their own.
set(runner_sources
  runner/advice.cpp runner/matrix_files.cpp runner/output_file.cpp runner/overview.cpp
  runner/product.cpp runner/race.cpp runner/records.cpp runner/results.cpp runner/run.cpp
  runner/settings.cpp runner/sources.cpp runner/suite.cpp runner/table.cpp runner/tasks.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)
add_library(rowfold_bench_runner STATIC ${runner_sources} device/machine.cpp device/operands.cpp
                                        thin/operands.cpp)
add_dependencies(rowfold_bench_runner rowfold_bench_commit)
target_include_directories(rowfold_bench_runner PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(rowfold_bench_runner
  PUBLIC rowfold::rowfold rowfold_tools_support
  PRIVATE CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json)
set_source_files_properties(device/machine.cpp PROPERTIES COMPILE_DEFINITIONS
  ROWFOLD_BENCH_COMPILER="${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}")

add_executable(rowfold-bench main.cpp contenders/libraries.cpp)
target_link_libraries(rowfold-bench PRIVATE rowfold_bench_runner)
rowfold_install_tool(rowfold-bench)
set_source_files_properties(contenders/libraries.cpp PROPERTIES COMPILE_DEFINITIONS
  ROWFOLD_BENCH_VERSION="${PROJECT_VERSION}")
rowfold_host_only(${runner_sources} main.cpp)
rowfold_unoptimised(runner/overview.cpp runner/records.cpp runner/settings.cpp runner/table.cpp)

include(contenders.cmake)
add_subdirectory(ordinals)
add_subdirectory(reader)
add_subdirectory(solvers)
add_subdirectory(tuner)
add_subdirectory(frameworks)
