target_sources(spcc_runtime_sources INTERFACE Main.cpp Options.cpp Report.cpp)
