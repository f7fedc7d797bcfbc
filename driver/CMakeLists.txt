find_package(CLI11 REQUIRED)
find_package(ZLIB REQUIRED)
# Debian's CMake package for libzip needs its command-line tools.
find_library(SPCC_LIBZIP zip REQUIRED)

add_executable(spcc Build.cpp CommandLine.cpp Compilation.cpp Diagnostics.cpp Main.cpp Run.cpp
  Unpack.cpp Write.cpp)
target_link_libraries(spcc PRIVATE spcc_compiler spcc_runtime CLI11::CLI11 ZLIB::ZLIB ${SPCC_LIBZIP})
target_precompile_headers(spcc REUSE_FROM spcc_compiler)
set_source_files_properties(CommandLine.cpp PROPERTIES
  COMPILE_DEFINITIONS "SPCC_VERSION=\"${PROJECT_VERSION}\""
  # CLI11 takes long to optimise, and runs once.
  COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
list(TRANSFORM SPCC_TARGETS PREPEND spcc_runtime_ OUTPUT_VARIABLE runtimes)
add_dependencies(spcc ${runtimes})
