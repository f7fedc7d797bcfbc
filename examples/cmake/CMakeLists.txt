cmake_minimum_required(VERSION 3.18)
project(spmv_example C)

find_package(spcc REQUIRED)
spcc_add_library(spmv MODEL spmv.mlir FLAGS --sparse 0=csr)

add_executable(main main.c)
target_link_libraries(main PRIVATE spmv)
