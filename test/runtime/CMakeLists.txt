spcc_add_unit_test(runtime_tests
  SOURCES ConvertTest.cpp HostTest.cpp Models.cpp Support.cpp files/MatrixMarketTest.cpp
  LIBRARIES spcc_runtime)

# These start no threads.
if(NOT SPCC_SANITIZE STREQUAL thread)
  target_sources(runtime_tests PRIVATE
    ApiTest.cpp CallTest.cpp HalfTest.cpp NamedTest.cpp PackTest.cpp
    files/FrosttTest.cpp files/NpyTest.cpp files/ProgramTest.cpp files/WriteTest.cpp)
endif()

if(SPCC_BUILD_COMPILER)
  # Code from MLIR's own sparsifier, linked against this runtime.
  set(kernels ${CMAKE_CURRENT_SOURCE_DIR}/Inputs/sparsifier.mlir)
  add_custom_command(OUTPUT kernels.o
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/mlir-opt --sparsifier ${kernels} -o kernels.llvm.mlir
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/mlir-translate --mlir-to-llvmir kernels.llvm.mlir -o kernels.ll
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llc --filetype=obj --relocation-model=pic kernels.ll -o kernels.o
    DEPENDS ${kernels})
  target_sources(runtime_tests PRIVATE SparsifierTest.cpp ${CMAKE_CURRENT_BINARY_DIR}/kernels.o)
  set(SPCC_COMPILER spcc)
else()
  set(SPCC_COMPILER "" CACHE FILEPATH "An spcc from another build, for the tests of compiled models")
endif()

if(SPCC_COMPILER)
  set(models ${CMAKE_CURRENT_SOURCE_DIR}/Inputs/models.mlir)
  foreach(storage buffers runtime)
    set(compile ${SPCC_COMPILER} ${models} --cpu native --storage ${storage} --name ${storage})
    add_custom_command(OUTPUT ${storage}.o ${storage}.h
      COMMAND ${compile} -o ${storage}.o --header ${storage}.h
      DEPENDS ${models} ${SPCC_COMPILER})
    if(SPCC_SANITIZE MATCHES "address|thread")
      # Again by way of LLVM IR, so that the sanitizer watches the generated code too.
      add_custom_command(OUTPUT ${storage}.o APPEND
        COMMAND ${compile} --emit llvm -o ${storage}.ll
        COMMAND ${CMAKE_CXX_COMPILER} -c -fPIC -O1 -fsanitize=${CMAKE_MATCH_0} -Wno-override-module
                -mllvm -force-attribute=sanitize_${CMAKE_MATCH_0} ${storage}.ll -o ${storage}.o)
    endif()
    target_sources(runtime_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${storage}.o)
  endforeach()
  target_sources(runtime_tests PRIVATE CompiledTest.cpp)
  target_include_directories(runtime_tests SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endif()
