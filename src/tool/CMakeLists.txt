# The libraries and the command share one precompiled header, and so need the same flags.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
add_compile_options(-fPIE)

# The stages of a report, each using only those before it: finding, symbols, wording, text.
file(GLOB stages CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} finding/*.cpp symbols/*.cpp wording/*.cpp text/*.cpp)
add_library(belay_reports STATIC ${stages})
target_compile_options(belay_reports PUBLIC -O2 -Wno-missing-field-initializers)
target_precompile_headers(belay_reports PRIVATE <llvm/ADT/StringExtras.h> <llvm/Support/FormatVariadic.h>
  <llvm/Support/JSON.h> <llvm/Support/VirtualFileSystem.h> <algorithm> <map> <ranges>)
target_link_libraries(belay_reports PUBLIC belay_abi belay_llvm_headers LLVMSymbolize)

find_path(CLI11_INCLUDE_DIR CLI/App.hpp REQUIRED)
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)

# What reads results folders.
file(GLOB readers CONFIGURE_DEPENDS results/*.cpp heap/*.cpp coverage/*.cpp)
add_library(belay_results STATIC ${readers})
target_include_directories(belay_results SYSTEM PRIVATE ${TOMLPLUSPLUS_INCLUDE_DIR})
target_compile_definitions(belay_results PRIVATE TOML_HEADER_ONLY=1 TOML_EXCEPTIONS=0)
target_precompile_headers(belay_results REUSE_FROM belay_reports)
target_link_libraries(belay_results PUBLIC belay_reports LLVMCoverage LLVMProfileData)

function(read_sources result)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  foreach(path IN LISTS ARGN)
    file(READ ${path} part)
    string(APPEND whole "${part}")
  endforeach()
  set(${result} "${whole}" PARENT_SCOPE)
endfunction()

# `belay explain` carries its examples with it.
file(GLOB_RECURSE examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/kinds/*.c*)
foreach(example IN LISTS examples)
  cmake_path(GET example FILENAME name)
  read_sources(text ${example})
  string(APPEND embedded "{\"${name}\", R\"example(${text})example\"},\n")
endforeach()
file(CONFIGURE OUTPUT kind_examples.inc CONTENT "@embedded@" @ONLY)

# The page has its style and its script inside it.
read_sources(style html/style.css)
read_sources(script html/parts.js html/findings.js html/heap.js html/coverage.js html/start.js)
read_sources(page html/page.html)
file(CONFIGURE OUTPUT page.inc CONTENT "R\"page(${page})page\"" @ONLY)

file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp explain/*.cpp formats/*.cpp)
add_executable(belay main.cpp ${commands})
target_include_directories(belay SYSTEM PRIVATE ${CLI11_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(belay PRIVATE BELAY_VERSION="${PROJECT_VERSION}")
target_precompile_headers(belay REUSE_FROM belay_reports)
target_link_libraries(belay PRIVATE belay_results belay_quick_start)
set_target_properties(belay PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${BELAY_BIN_DIR})
