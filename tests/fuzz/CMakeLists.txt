# Compiled in every build, so that it keeps compiling and is linted.
add_library(kerf-fuzz-targets OBJECT Parsers.cpp)
target_link_libraries(kerf-fuzz-targets PUBLIC kerf-library kerf-internal)

if(KERF_BUILD_FUZZER)
  add_executable(kerf-fuzzer)
  target_link_libraries(kerf-fuzzer PRIVATE kerf-fuzz-targets)
  target_link_options(kerf-fuzzer PRIVATE -fsanitize=fuzzer)
endif()
