set(selector compressed cpu gpu gpu_parameters kernel_list parameters plausible selector)
list(TRANSFORM selector REPLACE ".+" "selector/\\0.cpp")
add_library(rowfold ${selector}
  engine/arguments.cpp engine/errors.cpp engine/lifetime.cpp multigrid/checks.cpp
  multigrid/host_algebra.cpp selector/spgemm.cpp selector/thresholds.cpp selector/tuning_file.cpp
  simd/dispatch.cpp)
# Each of these reads every kernel's header, so they are compiled as one.
set_source_files_properties(${selector} PROPERTIES UNITY_GROUP selector)
set_target_properties(rowfold PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
rowfold_add_engines(rowfold)
add_library(rowfold::rowfold ALIAS rowfold)
set_target_properties(rowfold PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(rowfold PUBLIC cxx_std_17)
target_include_directories(rowfold PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(rowfold PUBLIC rowfold::kokkos)
rowfold_install_library(rowfold)

# Only these files may hold vector instructions, and the dispatcher guards the way to them.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
  target_sources(rowfold PRIVATE simd/avx2.cpp simd/avx512.cpp)
  set_property(SOURCE simd/avx2.cpp PROPERTY COMPILE_OPTIONS -mavx2 -mfma -mpopcnt)
  set_property(SOURCE simd/avx512.cpp
               PROPERTY COMPILE_OPTIONS -mavx512f -mavx512vl -mavx512bw -mavx512dq -mbmi2 -mfma)
  set_property(SOURCE simd/dispatch.cpp PROPERTY COMPILE_DEFINITIONS ROWFOLD_X86)
  # nvcc also fails on them if Kokkos_ENABLE_CUDA_CONSTEXPR is on.
  rowfold_host_only(simd/avx2.cpp simd/avx512.cpp)
endif()

if(ROWFOLD_ENABLE_IO OR ROWFOLD_ENABLE_TOOLS)
  add_subdirectory(io)
endif()
if(ROWFOLD_ENABLE_PETSC)
  add_subdirectory(petsc)
endif()
if(ROWFOLD_ENABLE_TOOLS)
  add_subdirectory(tools)
endif()
