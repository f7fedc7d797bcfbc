spcc_add_unit_test(runtime_tests
  SOURCES ApiTest.cpp CallTest.cpp ConvertTest.cpp HalfTest.cpp HostTest.cpp Models.cpp
          NamedTest.cpp PackTest.cpp Support.cpp
  LIBRARIES spcc_runtime)

if(SPCC_BUILD_COMPILER)
  # Code from MLIR's own sparsifier, linked against this runtime.
  set(kernels ${CMAKE_CURRENT_SOURCE_DIR}/Inputs/kernels.mlir)
  add_custom_command(OUTPUT kernels.o
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/mlir-opt --sparsifier ${kernels} -o kernels.llvm.mlir
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/mlir-translate --mlir-to-llvmir kernels.llvm.mlir -o kernels.ll
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llc --filetype=obj --relocation-model=pic kernels.ll -o kernels.o
    DEPENDS ${kernels})
  target_sources(runtime_tests PRIVATE SparsifierTest.cpp ${CMAKE_CURRENT_BINARY_DIR}/kernels.o)
endif()
