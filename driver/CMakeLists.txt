add_executable(spcc Main.cpp)
target_link_libraries(spcc PRIVATE spcc_compiler)
