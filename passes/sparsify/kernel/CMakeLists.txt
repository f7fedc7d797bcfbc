spcc_tablegen(kernel Ops.td
  Dialect.h.inc -gen-dialect-decls  Dialect.cpp.inc -gen-dialect-defs
  Attributes.h.inc -gen-attrdef-decls  Attributes.cpp.inc -gen-attrdef-defs
  Ops.h.inc -gen-op-decls  Ops.cpp.inc -gen-op-defs)
target_sources(spcc_compiler PRIVATE
  Builder.cpp Combiner.cpp Dependencies.cpp Dialect.cpp Formats.cpp Memory.cpp Ops.cpp Spelling.cpp)
