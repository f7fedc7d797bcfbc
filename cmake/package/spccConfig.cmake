# find_package(spcc) gives spcc_add_library, and the targets spcc::runtime and spcc::compiler.
include("${CMAKE_CURRENT_LIST_DIR}/spccFunctions.cmake")

get_filename_component(_spcc_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
_spcc_import_targets("${_spcc_prefix}" "${_spcc_prefix}/include")

get_target_property(_spcc_runtime spcc::runtime IMPORTED_LOCATION)
if(NOT EXISTS "${_spcc_runtime}")
  set(spcc_FOUND FALSE)
  set(spcc_NOT_FOUND_MESSAGE "This spcc has no runtime for your target: no ${_spcc_runtime}")
endif()
