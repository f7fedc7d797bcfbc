target_sources(spcc_runtime_sources INTERFACE Abi.h)
