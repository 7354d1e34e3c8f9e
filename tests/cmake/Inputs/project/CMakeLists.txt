# A project with all that the CMake line has to find: late languages and launchers, and subprojects.
cmake_minimum_required(VERSION 3.21)
project(outer C)

include(CheckCSourceCompiles)
check_c_source_compiles("int main(void) { return 0; }" TRY_COMPILE_WORKS)
if(NOT TRY_COMPILE_WORKS)
  message(FATAL_ERROR "try_compile has failed")
endif()

set(top "${CMAKE_CURRENT_SOURCE_DIR}")
enable_language(CXX HIP)

add_library(archive STATIC host.c host.cpp gpu.hip)

add_library(hip-link SHARED host.c gpu.hip)
target_compile_options(hip-link PRIVATE $<$<COMPILE_LANGUAGE:HIP>:-fgpu-rdc>)
target_link_options(hip-link PRIVATE --hip-link -fgpu-rdc)
set_target_properties(hip-link PROPERTIES VERSION 1)

add_subdirectory(nested)
include(FetchContent)
FetchContent_Declare(fetched SOURCE_DIR "${top}/fetched")
FetchContent_MakeAvailable(fetched)

# As ggml does, this sets ccache for all, after some targets exist.
set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE ccache)
set_property(GLOBAL PROPERTY RULE_LAUNCH_LINK ccache)
