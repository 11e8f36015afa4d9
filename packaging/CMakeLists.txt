# The installation and its packages. The build tree has the CMake package too.
include(CMakePackageConfigHelpers)
set(package lib/cmake/Belay)
configure_file(BelayConfig.cmake ${PROJECT_BINARY_DIR}/${package}/BelayConfig.cmake COPYONLY)
configure_file(belay-tests.cmake.in ${PROJECT_BINARY_DIR}/${package}/belay-tests.cmake.in COPYONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/${package}/BelayConfigVersion.cmake COMPATIBILITY SameMajorVersion)
configure_file(launch ${BELAY_LIB_DIR}/launch COPYONLY)

set(manuals ${PROJECT_BINARY_DIR}/share/man/man1)
set(completions ${PROJECT_BINARY_DIR}/share/bash-completion/completions)
file(MAKE_DIRECTORY ${manuals} ${completions})
add_custom_command(OUTPUT ${manuals}/belay.1 ${manuals}/belay-cc.1 ${completions}/belay DEPENDS belay
  COMMAND belay internal-manual belay > ${manuals}/belay.1
  COMMAND belay internal-manual belay-cc > ${manuals}/belay-cc.1
  COMMAND belay completion > ${completions}/belay)
add_custom_target(belay_manuals ALL DEPENDS ${manuals}/belay.1)
file(CREATE_LINK belay-cc.1 ${manuals}/belay-c++.1 SYMBOLIC)
file(CREATE_LINK belay ${completions}/belay-cc SYMBOLIC)
file(CREATE_LINK belay ${completions}/belay-c++ SYMBOLIC)

# The commands find their parts in ../lib/belay, whatever the system calls its folder of libraries.
install(TARGETS belay belay-cc belay-cxx DESTINATION bin)
install(TARGETS belay_plugin DESTINATION lib/belay)
# The runtime keeps its symbols, which name its frames.
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib ${PROJECT_BINARY_DIR}/include ${PROJECT_BINARY_DIR}/share DESTINATION .
  USE_SOURCE_PERMISSIONS PATTERN libbelay_plugin.so EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/belay)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md ${PROJECT_SOURCE_DIR}/LICENSE
  DESTINATION share/doc/belay)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME belay)
set(CPACK_PACKAGE_FILE_NAME belay-${PROJECT_VERSION}-linux-x86_64)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "run-time detector of memory errors in C and C++ programs")
set(CPACK_PACKAGE_DESCRIPTION "Finds overflows, dangling pointers, unset values and leaks in one build and one run.")
set(CPACK_PACKAGE_CONTACT "The Belay project")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# Coverage and fuzzing link with Clang's own runtimes.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22 (>= 1:22.1), libclang-rt-22-dev, libc6 (>= 2.36), libgcc-s1, libzstd1, zlib1g")
include(CPack)
