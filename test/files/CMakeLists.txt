spcc_add_unit_test(files_test
  SOURCES MatrixMarketTest.cpp FrosttTest.cpp NpyTest.cpp WriteTest.cpp ProgramTest.cpp
  LIBRARIES spcc_runtime)
