# The static runtime, built once for each target from the sources of spcc_runtime_sources.
# `spcc_runtime` is the host's. The build tree has the layout of an install, which is how
# the compiler finds the libraries in both.
set(SPCC_HOST_TARGET ${CMAKE_HOST_SYSTEM_PROCESSOR}-linux-gnu)
set(SPCC_TARGETS ${SPCC_HOST_TARGET})
foreach(triple x86_64-linux-gnu aarch64-linux-gnu)
  if(SPCC_BUILD_COMPILER AND NOT SPCC_SANITIZE AND NOT triple IN_LIST SPCC_TARGETS)
    find_program(SPCC_CXX_${triple} ${triple}-g++)
    if(SPCC_CXX_${triple})
      list(APPEND SPCC_TARGETS ${triple})
    else()
      message(STATUS "No runtime for ${triple}: it takes ${triple}-g++")
    endif()
  endif()
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/package/spccSystemLibraries.cmake)

add_library(spcc_runtime_sources INTERFACE)

foreach(triple ${SPCC_TARGETS})
  set(library spcc_runtime_${triple})
  add_library(${library} STATIC)
  target_link_libraries(${library} PRIVATE spcc_runtime_sources)
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(${library} PRIVATE -ffunction-sections -fdata-sections)
  set_target_properties(${library} PROPERTIES
    OUTPUT_NAME spcc
    LINKER_LANGUAGE CXX
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${triple}
    POSITION_INDEPENDENT_CODE ON
    VISIBILITY_INLINES_HIDDEN ON)
  if(NOT triple STREQUAL SPCC_HOST_TARGET)
    target_compile_options(${library} PRIVATE --target=${triple})
    set_target_properties(${library} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
endforeach()
add_library(spcc_runtime ALIAS spcc_runtime_${SPCC_HOST_TARGET})
