cmake_minimum_required(VERSION 3.18)
project(gcn_example CXX)

find_package(spcc REQUIRED)
spcc_add_library(gcn MODEL gcn.mlir FLAGS --sparse 0=csr)

add_executable(main main.cpp)
target_compile_features(main PRIVATE cxx_std_17)
target_link_libraries(main PRIVATE gcn)
