find_package(GTest REQUIRED)

# spcc_add_unit_test(NAME SOURCES FILE... LIBRARIES TARGET...): a GoogleTest program.
function(spcc_add_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  # A test's own speed does not matter, and its macros are slow to optimise.
  target_compile_options(${name} PRIVATE -O0)
  target_precompile_headers(${name} PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

# Each folder that has a CMakeLists.txt adds its own programs.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

if(NOT SPCC_BUILD_COMPILER)
  return()
endif()

# Debian's NumPy and SciPy belong to its own Python, whichever comes first on the PATH.
find_program(SPCC_PYTHON python3 HINTS /usr/bin REQUIRED)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit -sv ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB_RECURSE scripts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  add_test(NAME ${script} COMMAND ${SPCC_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${script} PROPERTIES ENVIRONMENT
    "SPCC=$<TARGET_FILE:spcc>;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()
