# The tests that need compiling. scripts/test runs these, the lit suite and the matrix.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_subdirectory(unit)
add_subdirectory(fuzz)
