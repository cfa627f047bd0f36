# Installation and the Debian package. Every path is relative to the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

set_target_properties(beans_runtime PROPERTIES EXPORT_NAME runtime)
set(variants "")
foreach(variant atomic shared observed tsan asan)
  set_target_properties(beans_runtime_${variant} PROPERTIES EXPORT_NAME runtime_${variant})
  list(APPEND variants beans_runtime_${variant})
endforeach()
install(TARGETS beans_runtime ${variants} EXPORT beans_targets ARCHIVE DESTINATION lib/beans)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/beans DESTINATION include)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/beans)

install(EXPORT beans_targets NAMESPACE beans:: FILE beans-targets.cmake DESTINATION lib/cmake/beans)
write_basic_package_version_file(beans-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/beans-config.cmake ${PROJECT_BINARY_DIR}/beans-config-version.cmake
  DESTINATION lib/cmake/beans)

function(beans_pkg_config package archive definitions)
  set(sanitizer "${ARGN}")
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/beans.pc.in ${package}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION lib/pkgconfig)
endfunction()
beans_pkg_config(beans beans_runtime "")
beans_pkg_config(beans-checked beans_runtime_observed "-DBEANS_OBSERVED -DBEANS_CHECK_HEAP")
beans_pkg_config(beans-stats beans_runtime_observed "-DBEANS_OBSERVED -DBEANS_STATS")
beans_pkg_config(beans-tsan beans_runtime_tsan "-DBEANS_OBSERVED" -fsanitize=thread)
beans_pkg_config(beans-asan beans_runtime_asan "-DBEANS_OBSERVED" -fsanitize=address,undefined)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The beans project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The command compiles and links programs, so it needs these at run time.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ (>= 4:12) | clang (>= 1:14), libtbb-dev, libboost-context-dev, libgmp-dev")
include(CPack)
