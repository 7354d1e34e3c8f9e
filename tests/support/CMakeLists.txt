add_executable(kerf-compare-indexes CompareIndexes.cpp)
target_link_libraries(kerf-compare-indexes PRIVATE kerf-library kerf-internal)
