# The stages of a report, each using only those before it: finding, symbols, wording, text.
file(GLOB stages CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} finding/*.cpp symbols/*.cpp wording/*.cpp text/*.cpp)
add_library(belay_reports STATIC ${stages})
target_link_libraries(belay_reports PUBLIC belay_abi belay_llvm_headers LLVMSymbolize)

find_path(CLI11_INCLUDE_DIR CLI/App.hpp REQUIRED)
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)

# `belay explain` carries its examples with it.
file(GLOB_RECURSE examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/kinds/*.c*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${examples})
foreach(example IN LISTS examples)
  cmake_path(GET example FILENAME name)
  file(READ ${example} text)
  string(APPEND embedded "{\"${name}\", R\"example(${text})example\"},\n")
endforeach()
file(CONFIGURE OUTPUT kind_examples.inc CONTENT "@embedded@" @ONLY)
set_source_files_properties(explain/example.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

add_executable(belay explain/example.cpp explain_command.cpp help.cpp main.cpp options_command.cpp render_command.cpp)
target_include_directories(belay SYSTEM PRIVATE ${CLI11_INCLUDE_DIR} ${TOMLPLUSPLUS_INCLUDE_DIR})
target_compile_definitions(belay PRIVATE BELAY_VERSION="${PROJECT_VERSION}" TOML_HEADER_ONLY=1 TOML_EXCEPTIONS=0)
target_link_libraries(belay PRIVATE belay_reports belay_quick_start)
set_target_properties(belay PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${BELAY_BIN_DIR})
