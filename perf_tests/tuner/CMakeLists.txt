# Fits the selector's thresholds to rowfold-bench's results. It runs nothing on a device.
set(tuner_sources evidence.cpp fit.cpp main.cpp)
add_executable(rowfold-tune ${tuner_sources})
target_include_directories(rowfold-tune PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rowfold-tune PRIVATE
  rowfold::rowfold rowfold_tools_support fmt::fmt-header-only nlohmann_json::nlohmann_json)
rowfold_install_tool(rowfold-tune)
rowfold_host_only(${tuner_sources})
rowfold_unoptimised(evidence.cpp main.cpp)
