# A small HIP project: a pipeline of stages, each a copy of stage0 under its own number. It has a
# stand-in for HIP's header and links no runtime, so that clang alone builds it.
# It writes the copies beside the original, so configure a copy of this folder.
cmake_minimum_required(VERSION 3.25)
project(demo CXX)

set(sources)
foreach(number RANGE 1 8)
  foreach(suffix h hip)
    file(READ stage0.${suffix} text)
    string(REGEX REPLACE "(stage|number = )0" "\\1${number}" text "${text}")
    file(WRITE stage${number}.${suffix} "${text}")
  endforeach()
  list(APPEND sources stage${number}.hip)
endforeach()

add_library(pipeline STATIC ${sources})
set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
target_include_directories(pipeline SYSTEM PRIVATE runtime)
target_compile_options(pipeline PRIVATE -xhip --offload-arch=gfx90a -nogpuinc -nogpulib -O3)
