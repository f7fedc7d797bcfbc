# What FetchContent and add_subdirectory get. The compiler must run on this machine whatever the
# parent's toolchain is, so spcc is built as a project of its own, and imported like an install.
include(ExternalProject)
include(${CMAKE_CURRENT_LIST_DIR}/package/spccFunctions.cmake)

set(host_build ${CMAKE_CURRENT_BINARY_DIR}/host)
_spcc_import_targets(${host_build} ${CMAKE_CURRENT_SOURCE_DIR}/include)
get_target_property(compiler spcc::compiler IMPORTED_LOCATION)
get_target_property(runtime spcc::runtime IMPORTED_LOCATION)

ExternalProject_Add(spcc_host_build
  SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}
  BINARY_DIR ${host_build}
  CMAKE_ARGS -DSPCC_BUILD_TESTS=OFF -DCMAKE_BUILD_TYPE=Release -DCMAKE_TOOLCHAIN_FILE=
             -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22
             -DCMAKE_C_FLAGS= -DCMAKE_CXX_FLAGS= -DCMAKE_EXE_LINKER_FLAGS=
             -DSPCC_WERROR=${SPCC_WERROR}
  BUILD_ALWAYS ON
  BUILD_BYPRODUCTS ${compiler} ${runtime}
  USES_TERMINAL_BUILD ON
  INSTALL_COMMAND "")
add_dependencies(spcc::compiler spcc_host_build)
add_dependencies(spcc::runtime spcc_host_build)
