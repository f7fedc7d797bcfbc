spcc_tablegen(codegen Passes.td Passes.h.inc -gen-pass-decls)
target_sources(spcc_compiler PRIVATE
  CloneForCpus.cpp
  ConstantData.cpp
  EntryPoints.cpp
  Header.cpp
  Interface.cpp
  Link.cpp
  LowerToBranches.cpp
  LowerToLlvm.cpp
  MachineCode.cpp
  Process.cpp
  SparseConstant.cpp
  Target.cpp
  Translate.cpp
  Types.cpp)

find_package(spdlog REQUIRED)
target_link_libraries(spcc_compiler PUBLIC spdlog::spdlog)
set_source_files_properties(Link.cpp TARGET_DIRECTORY spcc_compiler PROPERTIES
  COMPILE_DEFINITIONS
  "SPCC_LLVM_TOOLS=\"${LLVM_TOOLS_BINARY_DIR}\";SPCC_SYSTEM_LIBRARIES=\"${SPCC_SYSTEM_LIBRARIES}\"")
