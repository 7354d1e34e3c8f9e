project(nested CXX)
set_property(DIRECTORY PROPERTY RULE_LAUNCH_COMPILE "")
set_property(DIRECTORY PROPERTY RULE_LAUNCH_LINK "")
set(CMAKE_CXX_COMPILER_LAUNCHER sccache)

# This GPU file is C++ to CMake.
add_library(cxx-link MODULE ../host.cpp ../gpu.hip)
set(rdc -fgpu-rdc --offload-arch=gfx90a -nogpuinc -nogpulib -no-hip-rt)
set_source_files_properties(../gpu.hip PROPERTIES LANGUAGE CXX COMPILE_OPTIONS "-xhip;${rdc}")
target_link_options(cxx-link PRIVATE --hip-link ${rdc})
