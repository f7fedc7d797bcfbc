spcc_tablegen(hlo Ops.td
  Dialect.h.inc -gen-dialect-decls  Dialect.cpp.inc -gen-dialect-defs
  Ops.h.inc -gen-op-decls  Ops.cpp.inc -gen-op-defs)
target_sources(spcc_compiler PRIVATE Decode.cpp Elementwise.cpp Ops.cpp Parse.cpp
  text/Attributes.cpp text/Catalog.cpp text/Dialects.cpp text/Encoding.cpp text/Pretty.cpp
  text/Supported.cpp text/Tokens.cpp text/Translate.cpp
  verify/Check.cpp verify/Elements.cpp verify/Indexing.cpp verify/Reductions.cpp verify/Shapes.cpp)
