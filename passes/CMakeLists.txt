add_subdirectory(sparsify)
