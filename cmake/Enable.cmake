# kerf_enable(TARGET): the device code of a HIP or SYCL target is built through kerf.
function(kerf_enable target)
  get_target_property(tools kerf::program KERF_TOOLS_FOLDER)
  add_dependencies(${target} kerf::program)

  cmake_path(SET kerf NORMALIZE "${tools}/../../bin/kerf")
  foreach(language CXX HIP)
    get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
    # These launchers take the next word for the compiler, so kerf has to come before them.
    if(launcher MATCHES "(ccache|distcc|icecc)$")
      list(PREPEND launcher "${kerf}")
    elseif(NOT launcher MATCHES "kerf$")
      list(APPEND launcher "${kerf}")
    endif()
    set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER ${launcher})
  endforeach()
  # HIP has no linker launcher of its own before CMake 4.1.
  get_property(launcher TARGET ${target} PROPERTY RULE_LAUNCH_LINK)
  set_property(TARGET ${target} PROPERTY RULE_LAUNCH_LINK "${launcher} \"${kerf}\"")
endfunction()
