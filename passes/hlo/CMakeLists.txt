spcc_tablegen(hlo Ops.td
  Dialect.h.inc -gen-dialect-decls  Dialect.cpp.inc -gen-dialect-defs
  Ops.h.inc -gen-op-decls  Ops.cpp.inc -gen-op-defs)
target_sources(spcc_compiler PRIVATE Elementwise.cpp)
