# kerf_enable(TARGET): the device links of a HIP or SYCL target go through kerf.
function(kerf_enable target)
  get_target_property(tools kerf::program KERF_TOOLS_FOLDER)
  add_dependencies(${target} kerf::program)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "IntelLLVM")
    target_link_options(${target} PRIVATE "-B${tools}")
    return()
  endif()

  # Only this variable reaches the device link under both of clang's offload drivers. With
  # -foffload-lto that link is part of a compilation.
  set(setting "COMPILER_PATH=path_list_prepend:${tools}")
  foreach(language CXX HIP)
    get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER
                 "${CMAKE_COMMAND}" -E env --modify "${setting}" ${launcher})
  endforeach()
  # HIP has no linker launcher of its own before CMake 4.1.
  get_property(launcher TARGET ${target} PROPERTY RULE_LAUNCH_LINK)
  set_property(TARGET ${target} PROPERTY RULE_LAUNCH_LINK
               "\"${CMAKE_COMMAND}\" -E env --modify \"${setting}\" ${launcher}")
endfunction()
