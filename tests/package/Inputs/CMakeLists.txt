# A project that uses kerf: installed, or from the git repository that REPOSITORY names.
cmake_minimum_required(VERSION 3.25)
project(user CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(kerf GIT_REPOSITORY "${REPOSITORY}" GIT_TAG "${COMMIT}")
  FetchContent_MakeAvailable(kerf)
else()
  find_package(kerf 0.1 REQUIRED)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "IntelLLVM")
  add_executable(sycl-program sycl.cpp)
  target_compile_options(sycl-program PRIVATE -fsycl)
  target_link_options(sycl-program PRIVATE -fsycl)
  kerf_enable(sycl-program)
  return()
endif()

add_subdirectory(../../../examples/library library)

set(hip --no-default-config --target=x86_64-linux-gnu -O3 --offload-arch=gfx90a --rocm-path=/usr
        "--rocm-device-lib-path=${DEVICE_LIBS}" -Qunused-arguments)
foreach(mode gpu-rdc offload-lto no-gpu-rdc)
  add_executable(${mode} hip.cpp)
  target_compile_options(${mode} PRIVATE ${hip} -xhip -f${mode})
  target_link_options(${mode} PRIVATE ${hip} -f${mode} --hip-link -L/usr/lib/x86_64-linux-gnu)
  target_link_libraries(${mode} PRIVATE amdhip64)
  kerf_enable(${mode})
endforeach()
