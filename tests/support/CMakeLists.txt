add_executable(kerf-compare-indexes CompareIndexes.cpp)
target_link_libraries(kerf-compare-indexes PRIVATE kerf-library kerf-internal)

add_executable(kerf-optimize-groups OptimizeGroups.cpp)
target_link_libraries(kerf-optimize-groups PRIVATE kerf-library kerf-internal)

add_executable(kerf-run-front-end RunFrontEnd.cpp)
target_link_libraries(kerf-run-front-end PRIVATE kerf-library kerf-internal)
add_dependencies(kerf-run-front-end kerf-pause)
