# What a model needs. Without exceptions, it takes nothing from the C++ library.
set(core
  api/Lifetime.cpp
  api/Make.cpp
  api/Read.cpp
  call/Call.cpp
  call/CompressRow.cpp
  call/Context.cpp
  call/Cpu.cpp
  call/Inserter.cpp
  call/Pack.cpp
  call/Place.cpp
  call/RunBuilder.cpp
  call/Spread.cpp
  call/Unite.cpp
  call/Workspace.cpp
  convert/Build.cpp
  convert/Cache.cpp
  convert/Convert.cpp
  convert/Entries.cpp
  convert/Expansion.cpp
  convert/FillLevels.cpp
  convert/FillRows.cpp
  convert/Recode.cpp
  convert/Slices.cpp
  convert/Tiling.cpp
  mlir/Files.cpp
  mlir/Tensors.cpp
  named/Elements.cpp
  named/New.cpp
  named/Output.cpp
  routines/ChloFunctions.cpp
  routines/ComplexFunctions.cpp
  routines/Fft.cpp
  routines/Files.cpp
  routines/LinearAlgebra.cpp
  routines/SpecialFunctions.cpp
  support/Builtins.cpp
  support/Element.cpp
  support/Error.cpp
  support/Half.cpp
  support/Memory.cpp
  support/Parallel.cpp
  support/SortCoordinates.cpp
  support/ThreadPool.cpp
  tensor/Cursor.cpp
  tensor/Indices.cpp
  tensor/Tensor.cpp
  tensor/Type.cpp
  tensor/View.cpp)
target_sources(spcc_runtime_sources INTERFACE ${core})
set_source_files_properties(${core} DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTIES
  COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Debug>>:-O2>;-fno-unroll-loops;-fno-exceptions")
set_property(SOURCE routines/ChloFunctions.cpp DIRECTORY ${PROJECT_SOURCE_DIR} APPEND PROPERTY
  COMPILE_OPTIONS -ffp-contract=off)

add_subdirectory(files)
add_subdirectory(program)
