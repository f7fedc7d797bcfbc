cmake_minimum_required(VERSION 3.25)
include(cmake/Toolchain.cmake)
project(spcc VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Settings.cmake)
include(cmake/Compiler.cmake)

add_subdirectory(passes)
