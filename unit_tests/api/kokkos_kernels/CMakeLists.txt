include(${PROJECT_SOURCE_DIR}/cmake/KokkosKernels.cmake)
rowfold_add_back_end(${PROJECT_SOURCE_DIR}/include obstacle)
if(obstacle)
  return()
endif()

rowfold_add_library_test(kokkos_kernels back_end_test.cpp ../../support/events.cpp)
target_link_libraries(rowfold_kokkos_kernels_test PRIVATE rowfold_kokkos_kernels)

# One program holds the same caller twice. Nothing is inlined, so any symbol that the two had in
# common would send one of them the wrong way.
add_library(rowfold_plain_caller OBJECT caller.cpp)
add_library(rowfold_linked_caller OBJECT caller.cpp solver.cpp)
target_compile_definitions(rowfold_plain_caller PRIVATE ROWFOLD_TEST_BUILD=plain)
target_compile_definitions(rowfold_linked_caller PRIVATE ROWFOLD_TEST_BUILD=linked)
target_link_libraries(rowfold_plain_caller PRIVATE rowfold_kokkos_kernels)
target_link_libraries(rowfold_linked_caller PRIVATE rowfold_kokkos_kernels rowfold::kokkos_kernels)
target_link_libraries(rowfold_kokkos_kernels_test PRIVATE rowfold_plain_caller rowfold_linked_caller)
rowfold_unoptimised(back_end_test.cpp caller.cpp solver.cpp)

set(example ${PROJECT_SOURCE_DIR}/examples/time_spmv.cpp)
add_executable(time_spmv ${example})
add_executable(time_spmv_with_rowfold ${example})
target_link_libraries(time_spmv PRIVATE rowfold_kokkos_kernels)
target_link_libraries(time_spmv_with_rowfold PRIVATE rowfold_kokkos_kernels rowfold::kokkos_kernels)
add_test(NAME kokkos_kernels.example COMMAND time_spmv_with_rowfold)
set_tests_properties(kokkos_kernels.example PROPERTIES PASS_REGULAR_EXPRESSION " 60000\n")

foreach(target hooked hidden)
  add_test(NAME kokkos_kernels.project.${target}
           COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/project
                   ${CMAKE_CURRENT_BINARY_DIR}/${target} --build-generator ${CMAKE_GENERATOR}
                   --build-target ${target} --build-options -DWAY=add_subdirectory
                   -DSOURCE=${PROJECT_SOURCE_DIR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                   -DKokkos_DIR=${Kokkos_DIR} -DKokkosKernels_DIR=${KokkosKernels_DIR})
endforeach()
set_tests_properties(kokkos_kernels.project.hidden PROPERTIES
                     PASS_REGULAR_EXPRESSION "headers hide rowfold's")
