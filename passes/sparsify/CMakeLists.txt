add_subdirectory(import)
add_subdirectory(kernel)
add_subdirectory(loops)
add_subdirectory(plan)
