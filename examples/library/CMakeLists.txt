cmake_minimum_required(VERSION 3.25)
project(count-parts CXX)

# A project that builds kerf itself has the target already.
if(NOT TARGET kerf::kerf)
  find_package(kerf REQUIRED COMPONENTS library)
endif()

add_executable(count-parts CountParts.cpp)
target_link_libraries(count-parts PRIVATE kerf::kerf)
