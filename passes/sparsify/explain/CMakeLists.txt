spcc_tablegen(Explain Passes.td Passes.h.inc -gen-pass-decls)
target_sources(spcc_compiler PRIVATE Cost.cpp ExplainPlan.cpp Names.cpp WarnOfDenseWork.cpp)
