include("${CMAKE_CURRENT_LIST_DIR}/Launch.cmake")

# kerf_enable(TARGET): the device code of a HIP, CUDA or SYCL target is built through kerf.
function(kerf_enable target)
  get_target_property(tools kerf::program KERF_TOOLS_FOLDER)
  add_dependencies(${target} kerf::program)
  _kerf_serve("${tools}/../../bin/kerf" TARGET ${target})
endfunction()
