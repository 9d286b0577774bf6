# What `cmake --install` and CPack deliver. No path is written down, so the package can be moved.

# rowfold_install_library(TARGET): each has its own file of targets, which is read only if asked for.
function(rowfold_install_library target)
  if(NOT ROWFOLD_ENABLE_INSTALL)
    return()
  endif()
  rowfold_find_libraries_from(${CMAKE_INSTALL_FULL_LIBDIR} ${target})
  install(TARGETS ${target} EXPORT ${target}Targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${target}Targets NAMESPACE rowfold:: DESTINATION ${rowfold_package_folder})
endfunction()

# rowfold_install_tool(TARGET...)
function(rowfold_install_tool)
  if(NOT ROWFOLD_ENABLE_INSTALL)
    return()
  endif()
  rowfold_find_libraries_from(${CMAKE_INSTALL_FULL_BINDIR} ${ARGN})
  install(TARGETS ${ARGN})
endfunction()

# Once installed in FOLDER, the targets find a shared rowfold by a relative path, and others' shared
# libraries where they were at the build.
function(rowfold_find_libraries_from folder)
  file(RELATIVE_PATH way ${folder} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET ${ARGN} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${way}")
  set_property(TARGET ${ARGN} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

if(NOT ROWFOLD_ENABLE_INSTALL)
  return()
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(rowfold_package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rowfold)

write_basic_package_version_file(rowfoldConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/FindxxHash.cmake cmake/Kokkos.cmake cmake/KokkosKernelsBackEnd.cmake
              cmake/rowfoldConfig.cmake ${PROJECT_BINARY_DIR}/rowfoldConfigVersion.cmake
        DESTINATION ${rowfold_package_folder})
install(DIRECTORY include/rowfold ${PROJECT_BINARY_DIR}/include/rowfold TYPE INCLUDE
        FILES_MATCHING PATTERN *.hpp)
set(manual ${CMAKE_INSTALL_DATAROOTDIR}/doc/rowfold)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE NOTICE DESTINATION ${manual})
install(DIRECTORY docs examples DESTINATION ${manual} PATTERN build EXCLUDE)
install(DIRECTORY evidence DESTINATION ${manual} FILES_MATCHING PATTERN *.png)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "^${PROJECT_SOURCE_DIR}/build[^/]*/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
