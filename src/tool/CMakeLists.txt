# The stages of a report, each using only those before it: finding, symbols, wording, text.
file(GLOB stages CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} finding/*.cpp symbols/*.cpp wording/*.cpp text/*.cpp)
add_library(belay_reports STATIC ${stages})
target_link_libraries(belay_reports PUBLIC belay_abi belay_llvm_headers LLVMSymbolize)

find_path(CLI11_INCLUDE_DIR CLI/App.hpp REQUIRED)
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)

add_executable(belay help.cpp main.cpp options_command.cpp render_command.cpp)
target_include_directories(belay SYSTEM PRIVATE ${CLI11_INCLUDE_DIR} ${TOMLPLUSPLUS_INCLUDE_DIR})
target_compile_definitions(belay PRIVATE BELAY_VERSION="${PROJECT_VERSION}" TOML_HEADER_ONLY=1 TOML_EXCEPTIONS=0)
target_link_libraries(belay PRIVATE belay_reports belay_quick_start)
set_target_properties(belay PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${BELAY_BIN_DIR})
