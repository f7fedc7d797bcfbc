if(SPCC_BUILD_COMPILER)
  add_executable(spcc-hlo Read.cpp)
  target_link_libraries(spcc-hlo PRIVATE spcc_compiler)
endif()
