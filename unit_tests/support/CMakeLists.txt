add_library(rowfold_test_support STATIC
  blocks.cpp changes.cpp examples.cpp laid.cpp matrix.cpp methods.cpp reference.cpp)
target_include_directories(rowfold_test_support PUBLIC ..)
target_link_libraries(rowfold_test_support PUBLIC rowfold::rowfold rowfold_test_main GTest::gmock)

function(rowfold_add_library_test name)
  add_executable(rowfold_${name}_test ${ARGN})
  target_link_libraries(rowfold_${name}_test PRIVATE rowfold_test_support)
  add_test(NAME ${name} COMMAND rowfold_${name}_test)
endfunction()
