# With this toolchain file, spcc_add_library compiles its models for 64-bit ARM Linux.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
# A static program can be copied onto any board, and qemu needs no libraries for it.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
