# What a C compiler must link after the runtime.
set(SPCC_SYSTEM_LIBRARIES "-lstdc++ -lm -pthread")
