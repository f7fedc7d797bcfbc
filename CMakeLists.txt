cmake_minimum_required(VERSION 3.25)
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(cmake/Subproject.cmake)
  return()
endif()

include(cmake/Toolchain.cmake)
project(spcc VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "An ahead-of-time compiler for sparse tensor programs")

include(cmake/Settings.cmake)
include(cmake/Runtime.cmake)
add_subdirectory(runtime)

if(SPCC_BUILD_COMPILER)
  include(cmake/Compiler.cmake)
  add_subdirectory(passes)
  add_subdirectory(codegen)
  add_subdirectory(driver)
  include(cmake/Install.cmake)
endif()

if(SPCC_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
