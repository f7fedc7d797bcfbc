if(SPCC_BUILD_COMPILER)
  add_executable(spcc-opt Opt.cpp)
  target_link_libraries(spcc-opt PRIVATE spcc_compiler)
endif()
