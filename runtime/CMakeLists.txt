# What a model needs. Without exceptions, it takes nothing from the C++ library.
set(core
  support/Builtins.cpp
  support/Element.cpp
  support/Error.cpp
  support/Half.cpp
  support/Memory.cpp)
target_sources(spcc_runtime_sources INTERFACE ${core})
set_source_files_properties(${core} DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTIES
  COMPILE_OPTIONS "-O2;-fno-exceptions")
