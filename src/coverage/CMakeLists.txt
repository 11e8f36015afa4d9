add_library(belay_coverage_start OBJECT start.cpp)
target_link_libraries(belay_coverage_start PRIVATE belay_abi)
target_compile_options(belay_coverage_start PRIVATE -fno-exceptions)
add_custom_command(OUTPUT ${BELAY_LIB_DIR}/coverage.o DEPENDS belay_coverage_start $<TARGET_OBJECTS:belay_coverage_start>
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:belay_coverage_start> ${BELAY_LIB_DIR}/coverage.o)
add_custom_target(belay_coverage ALL DEPENDS ${BELAY_LIB_DIR}/coverage.o)
