add_executable(rowfold_petsc_test cycle_test.cpp plugin_test.cpp)
target_link_libraries(rowfold_petsc_test PRIVATE rowfold_petsc GTest::gtest)
add_dependencies(rowfold_petsc_test rowfoldpetsc)
rowfold_unoptimised(cycle_test.cpp plugin_test.cpp)
rowfold_add_mpi_tests(petsc rowfold_petsc_test
                      -dll_append $<TARGET_FILE:rowfoldpetsc> -mat_seqaij_type rowfold)
