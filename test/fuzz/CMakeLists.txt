# libFuzzer targets: docs/operations.md and docs/runtime.md say how to run them.

# It has its own instrumented copy of the front end, so an ordinary build folder serves.
if(SPCC_BUILD_COMPILER)
  get_target_property(front_end spcc_compiler SOURCES)
  list(FILTER front_end INCLUDE REGEX "/passes/(hlo|rewrite)/")
  add_executable(hlo_fuzzer EXCLUDE_FROM_ALL HloFuzzer.cpp ${front_end})
  target_link_libraries(hlo_fuzzer PRIVATE spcc_compiler)
  target_precompile_headers(hlo_fuzzer PRIVATE <mlir/Dialect/Func/IR/FuncOps.h> <mlir/Pass/Pass.h>
    <mlir/Dialect/LLVMIR/LLVMDialect.h>)
  set(sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(hlo_fuzzer PRIVATE ${sanitize})
  target_link_options(hlo_fuzzer PRIVATE ${sanitize})
  # Or clang-tidy would read the front end twice.
  set_target_properties(hlo_fuzzer PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()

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
