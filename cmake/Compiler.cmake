# The library that holds the whole compiler. Each folder adds its sources to it.
find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
find_package(fmt REQUIRED)

add_library(spcc_compiler STATIC)
target_include_directories(spcc_compiler PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(spcc_compiler SYSTEM PUBLIC
  ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS} ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(spcc_compiler PUBLIC MLIR LLVM fmt::fmt spcc_runtime)
# spcc spends its time inside LLVM's libraries, so a higher level would only slow this build.
target_compile_options(spcc_compiler PUBLIC $<$<CONFIG:Release>:-O1>)
target_precompile_headers(spcc_compiler PRIVATE
  <mlir/Dialect/Arith/IR/Arith.h>
  <mlir/Dialect/Complex/IR/Complex.h>
  <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/LLVMIR/LLVMDialect.h>
  <mlir/Dialect/Math/IR/Math.h>
  <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/Dialect/Vector/IR/VectorOps.h>
  <mlir/IR/IRMapping.h>
  <mlir/IR/Matchers.h>
  <mlir/Pass/Pass.h>
  <mlir/Pass/PassManager.h>
  <mlir/Transforms/GreedyPatternRewriteDriver.h>
  <llvm/ADT/TypeSwitch.h>
  <fmt/format.h>)
target_compile_options(spcc_compiler PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
# The precompiled header has its folder's path in it, so ccache hashes this instead.
file(GENERATE OUTPUT CMakeFiles/spcc_compiler.dir/cmake_pch.hxx.pch.sum
  CONTENT "${LLVM_PACKAGE_VERSION} ${fmt_VERSION} $<TARGET_PROPERTY:spcc_compiler,PRECOMPILE_HEADERS>")

# spcc_tablegen(NAME FILE.td OUTPUT GENERATOR [OUTPUT GENERATOR]...)
# Each OUTPUT is included as "path/of/this/folder/OUTPUT".
function(spcc_tablegen name source)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(generated ${PROJECT_BINARY_DIR}/generated/${folder})
  file(MAKE_DIRECTORY ${generated})
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  set(outputs)
  while(ARGN)
    list(POP_FRONT ARGN output generator)
    add_custom_command(OUTPUT ${generated}/${output}
      COMMAND ${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen ${generator} -name=${name} ${includes}
              -I${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${source}
              --write-if-changed -o ${generated}/${output} -d ${generated}/${output}.d
      DEPFILE ${generated}/${output}.d
      DEPENDS ${source})
    list(APPEND outputs ${generated}/${output})
  endwhile()
  add_custom_target(spcc_${name}_tablegen DEPENDS ${outputs})
  add_dependencies(spcc_compiler spcc_${name}_tablegen)
endfunction()
