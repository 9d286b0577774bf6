rowfold_add_library_test(multigrid multigrid_test.cpp grids.cpp ../support/events.cpp)
rowfold_unoptimised(multigrid_test.cpp)
