cmake_minimum_required(VERSION 4.4)
project(Belay VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT CMAKE_CXX_COMPILER_VERSION MATCHES "^22\\.")
  message(FATAL_ERROR "Belay is built with Clang 22. Run scripts/build, or set CC=clang-22 CXX=clang++-22.")
endif()

include(CheckCXXSourceCompiles)
check_cxx_source_compiles("#include <version>\nstatic_assert(_GLIBCXX_RELEASE >= 16); int main() {}" BELAY_HAS_GCC_16)
if(NOT BELAY_HAS_GCC_16)
  unset(BELAY_HAS_GCC_16 CACHE)
  message(FATAL_ERROR "Belay is built with the C++ library of GCC 16 or later, and Clang has found an older one. "
    "Name the folder that holds its libgcc.a, as in CXXFLAGS=--gcc-install-dir=FOLDER.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
add_compile_options(-Wall -Wextra -Wshadow -Werror)
add_link_options(-fuse-ld=lld)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

# The build tree has the shape of an installation: the commands find their parts relative to themselves.
set(BELAY_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(BELAY_LIB_DIR ${PROJECT_BINARY_DIR}/lib/belay)

add_library(belay_abi INTERFACE)
target_include_directories(belay_abi INTERFACE ${PROJECT_SOURCE_DIR}/src)

add_library(belay_llvm_headers INTERFACE)
target_include_directories(belay_llvm_headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})

add_subdirectory(src/driver)
add_subdirectory(src/compiler)
add_subdirectory(src/runtime)
add_subdirectory(src/coverage)
add_subdirectory(src/tool)
add_subdirectory(packaging)

option(BELAY_TESTS "Build the unit tests and fuzzers" OFF)
if(BELAY_TESTS)
  add_subdirectory(tests)
endif()
