# What `cmake --install` and `cpack` ship. Every path in it is relative, so it can be moved.
include(CMakePackageConfigHelpers)

set_target_properties(spcc PROPERTIES INSTALL_RPATH ${LLVM_LIBRARY_DIR})
install(TARGETS spcc DESTINATION bin)
install(DIRECTORY include/spcc DESTINATION include)
# Sources only: an example may have been built where it lies.
install(DIRECTORY docs examples DESTINATION share/doc/spcc FILES_MATCHING
  REGEX "(/Makefile|/CMakeLists\\.txt|\\.(c|cmake|cpp|md|mlir|py))$" PATTERN build EXCLUDE)

function(spcc_install_pkg_config triple folder)
  file(RELATIVE_PATH to_prefix /${folder} /)
  string(REGEX REPLACE "/$" "" to_prefix ${to_prefix})
  configure_file(cmake/package/spcc.pc.in package/${folder}/spcc.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/${folder}/spcc.pc DESTINATION ${folder})
endfunction()

spcc_install_pkg_config(${SPCC_HOST_TARGET} lib/pkgconfig)
foreach(triple ${SPCC_TARGETS})
  install(TARGETS spcc_runtime_${triple} DESTINATION lib/${triple})
  spcc_install_pkg_config(${triple} lib/${triple}/pkgconfig)
endforeach()

write_basic_package_version_file(package/spccConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(DIRECTORY cmake/package/ DESTINATION lib/cmake/spcc FILES_MATCHING PATTERN *.cmake)
install(FILES ${PROJECT_BINARY_DIR}/package/spccConfigVersion.cmake DESTINATION lib/cmake/spcc)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The spcc project")
set(CPACK_PACKAGE_DESCRIPTION
  "Compiles MHLO and StableHLO text to a native object with a small static runtime.")
set(CPACK_PACKAGE_FILE_NAME spcc-${PROJECT_VERSION}-${SPCC_HOST_TARGET})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The programs that spcc runs, and LLVM, which the scan may credit to a development package's link.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, lld-22, libllvm22")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS pkgconf)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "g++-aarch64-linux-gnu, qemu-user")
include(CPack)
