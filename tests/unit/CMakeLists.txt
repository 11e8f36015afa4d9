find_package(GTest REQUIRED)
add_compile_options(-O1)
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(unit_tests ${sources})
target_compile_definitions(unit_tests PRIVATE BELAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(unit_tests PRIVATE belay_abi belay_results GTest::gtest_main)

# The runtime's own structures. The wrappers are left out, so the tests themselves use the C library's heap.
file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*_test.cpp)
add_executable(runtime_tests ${runtime_sources} ${PROJECT_SOURCE_DIR}/src/runtime/platform/linkage_shared.cpp
  ${PROJECT_SOURCE_DIR}/src/runtime/platform/linkage_threads.cpp)
target_precompile_headers(runtime_tests PRIVATE <gtest/gtest.h> <random>)
target_link_libraries(runtime_tests PRIVATE belay_runtime_core belay_llvm_headers LLVMSupport GTest::gtest_main)
