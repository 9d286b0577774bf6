# The plug-in's race rests on the policy, and needs no PETSc.
add_executable(rowfold_policy_test payback_test.cpp ../petsc/race_test.cpp
                                   ${PROJECT_SOURCE_DIR}/src/petsc/race.cpp)
target_include_directories(rowfold_policy_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rowfold_policy_test PRIVATE GTest::gtest_main)
add_test(NAME policy COMMAND rowfold_policy_test --gtest_brief=1)
