# `prefix` holds bin/ and lib/. The runtime is the one for the toolchain's target.
function(_spcc_import_targets prefix includes)
  if(TARGET spcc::runtime)
    return()
  endif()
  string(TOLOWER "${CMAKE_SYSTEM_PROCESSOR}-linux-gnu" triple)
  string(REGEX REPLACE "^arm64" aarch64 triple "${triple}")
  string(REGEX REPLACE "^amd64" x86_64 triple "${triple}")
  include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/spccSystemLibraries.cmake")
  separate_arguments(SPCC_SYSTEM_LIBRARIES)

  add_executable(spcc::compiler IMPORTED GLOBAL)
  set_target_properties(spcc::compiler PROPERTIES IMPORTED_LOCATION "${prefix}/bin/spcc")
  add_library(spcc::runtime STATIC IMPORTED GLOBAL)
  set_target_properties(spcc::runtime PROPERTIES
    IMPORTED_LOCATION "${prefix}/lib/${triple}/libspcc.a"
    INTERFACE_INCLUDE_DIRECTORIES "${includes}"
    INTERFACE_LINK_LIBRARIES "${SPCC_SYSTEM_LIBRARIES}"
    SPCC_TRIPLE "${triple}")
endfunction()

# spcc_add_library(NAME MODEL model.mlir [FLAGS flag...])
# A static library NAME, whose users can include NAME.h and call NAME_main.
function(spcc_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" MODEL FLAGS)
  if(NOT arg_MODEL OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Write spcc_add_library(${name} MODEL model.mlir [FLAGS flag...])")
  endif()
  get_filename_component(model "${arg_MODEL}" ABSOLUTE)
  get_target_property(compiler spcc::compiler IMPORTED_LOCATION)
  get_target_property(triple spcc::runtime SPCC_TRIPLE)
  string(MAKE_C_IDENTIFIER "${name}" prefix)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.spcc")
  file(MAKE_DIRECTORY "${folder}")

  add_custom_command(OUTPUT "${folder}/${name}.o" "${folder}/${name}.h"
    COMMAND "${compiler}" "${model}" --target ${triple} --name ${prefix} ${arg_FLAGS}
            -o "${folder}/${name}.o" --header "${folder}/${name}.h"
    DEPENDS "${model}" "${compiler}" spcc::compiler
    COMMENT "Compiling ${arg_MODEL} with spcc"
    VERBATIM)

  add_library(${name} STATIC "${folder}/${name}.o" "${folder}/${name}.h")
  # An archive needs no linker, but CMake asks for a language that the project has.
  set(language CXX)
  if(CMAKE_C_COMPILER_LOADED)
    set(language C)
  endif()
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE ${language})
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  target_link_libraries(${name} PUBLIC spcc::runtime)
endfunction()
