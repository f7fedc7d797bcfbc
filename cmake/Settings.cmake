if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "spcc's runtime uses Clang's vector extensions, and ${CMAKE_CXX_COMPILER} is "
    "not Clang. Configure again with `--fresh -DCMAKE_CXX_COMPILER=clang++-22`.")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(SPCC_WERROR "Treat compiler warnings as errors" OFF)
option(SPCC_BUILD_COMPILER "Build the compiler, and not only the runtime" ON)
option(SPCC_BUILD_TESTS "Build the tests" ON)
option(SPCC_FUZZ "Build the libFuzzer targets, and instrument the code for them" OFF)
set(SPCC_SANITIZE "" CACHE STRING "Sanitizers for the host's code: address,undefined or thread")

add_compile_options(-Wall -Wextra $<$<BOOL:${SPCC_WERROR}>:-Werror>)
add_link_options(-fuse-ld=lld)
if(SPCC_SANITIZE)
  add_compile_options(-fsanitize=${SPCC_SANITIZE} -fno-sanitize-recover=all -gline-tables-only)
  add_link_options(-fsanitize=${SPCC_SANITIZE})
endif()
if(SPCC_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

find_program(SPCC_CCACHE ccache)
if(SPCC_CCACHE)
  # Relative paths let checkouts share results; the sloppiness is what ccache
  # needs to cache files that use a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 CCACHE_PCH_EXTSUM=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${SPCC_CCACHE})
  # CMake would also name the header's source, by a path that ccache cannot make relative.
  set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -Xclang -include-pch -Xclang <PCH_FILE>)
endif()
