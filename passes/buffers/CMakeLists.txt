spcc_tablegen(Buffers Passes.td Passes.h.inc -gen-pass-decls)
target_sources(spcc_compiler PRIVATE
  CountReferences.cpp HoistAccessors.cpp LowerTensors.cpp OutlineTasks.cpp PlanArena.cpp)
