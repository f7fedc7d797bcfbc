add_subdirectory(buffers)
add_subdirectory(hlo)
add_subdirectory(sparsify)
target_sources(spcc_compiler PRIVATE Pipeline.cpp)
