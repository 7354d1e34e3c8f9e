# A small HIP project. It includes no HIP header and links no runtime, so that clang alone builds it.
cmake_minimum_required(VERSION 3.25)
project(demo CXX)

add_library(textures STATIC noise.hip stencils.hip)
set_source_files_properties(noise.hip stencils.hip PROPERTIES LANGUAGE CXX)
target_compile_options(textures PRIVATE -xhip --offload-arch=gfx90a -nogpuinc -nogpulib -O3)
