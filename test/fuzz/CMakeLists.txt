# libFuzzer targets: docs/testing.md says how to run them.
if(NOT SPCC_FUZZ)
  return()
endif()

# spcc_add_fuzzer(NAME SOURCE LIBRARY...)
function(spcc_add_fuzzer name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endfunction()

spcc_add_fuzzer(files_fuzzer FilesFuzzer.cpp spcc_runtime)
