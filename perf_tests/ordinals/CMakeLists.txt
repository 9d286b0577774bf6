# Built only on request, since it compiles the kernels for 64-bit ordinals.
add_executable(rowfold-time-ordinals EXCLUDE_FROM_ALL time_ordinals.cpp)
target_link_libraries(rowfold-time-ordinals PRIVATE rowfold_bench_runner)
