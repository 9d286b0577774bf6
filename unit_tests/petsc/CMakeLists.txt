add_executable(rowfold_petsc_test cycle_test.cpp plugin_test.cpp)
target_link_libraries(rowfold_petsc_test PRIVATE rowfold_petsc GTest::gtest)
add_dependencies(rowfold_petsc_test rowfoldpetsc)
rowfold_unoptimised(cycle_test.cpp plugin_test.cpp)
rowfold_add_mpi_tests(petsc rowfold_petsc_test
                      -dll_append $<TARGET_FILE:rowfoldpetsc> -mat_seqaij_type rowfold)

# The other types that this PETSc has, on the tests that do not need a plain matrix.
set(any_type Cycle.* Packed.MultipliesInEveryWayAndShape Packed.FollowsEveryChange Packed.Leaves*
             Packed.Serves*)
list(JOIN any_type : any_type)
find_file(ROWFOLD_PETSC_CONFIGURATION petscconf.h PATHS ${ROWFOLD_PETSC_INCLUDE_DIRS} NO_DEFAULT_PATH)
file(READ ${ROWFOLD_PETSC_CONFIGURATION} petsc_features)
set(types aijkokkos aijcusparse aijhipsparse)
set(features KOKKOS_KERNELS CUDA HIP)
foreach(type feature IN ZIP_LISTS types features)
  if(petsc_features MATCHES "PETSC_HAVE_${feature} 1")
    rowfold_add_mpi_tests(petsc.${type} rowfold_petsc_test --gtest_filter=${any_type}-*.FreesItsCopies
      -dll_append $<TARGET_FILE:rowfoldpetsc> -rowfold 1 -mat_type ${type} -use_gpu_aware_mpi 0)
  endif()
endforeach()
