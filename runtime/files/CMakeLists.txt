# fast_float is only a header, so it serves every target.
find_path(SPCC_FAST_FLOAT fast_float/fast_float.h REQUIRED)

target_sources(spcc_runtime_sources INTERFACE
  EntryLines.cpp
  EntryTable.cpp
  Frostt.cpp
  Lines.cpp
  MatrixMarket.cpp
  Npy.cpp
  NpyArray.cpp
  NpzFolder.cpp
  Number.cpp
  OutputFile.cpp
  Read.cpp
  Source.cpp)
target_compile_options(spcc_runtime_sources INTERFACE "SHELL:-idirafter ${SPCC_FAST_FLOAT}")
