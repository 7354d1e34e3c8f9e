find_package(GTest CONFIG REQUIRED)

add_executable(kerf-unit-tests
  BucketsTest.cpp
  CacheTest.cpp
  ControlGroupsTest.cpp
  ExecutorTest.cpp
  LibraryTest.cpp
  PlanTest.cpp
  SlotsTest.cpp SyclTest.cpp
  WavesTest.cpp
)
target_link_libraries(kerf-unit-tests PRIVATE kerf-library kerf-internal GTest::gtest_main)
add_test(NAME unit COMMAND kerf-unit-tests)
