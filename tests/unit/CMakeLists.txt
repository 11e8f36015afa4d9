find_package(GTest REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE belay_abi belay_reports GTest::gtest_main)
