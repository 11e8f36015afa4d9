# The stages of a report, each using only those before it: finding, symbols, wording, text.
add_library(belay_reports STATIC
  finding/frame.cpp finding/geometry.cpp finding/place.cpp finding/record.cpp
  symbols/module.cpp symbols/names.cpp symbols/origin.cpp symbols/site_index.cpp symbols/symbolizer.cpp
  wording/details.cpp wording/headline.cpp wording/history.cpp wording/leaks.cpp wording/phrases.cpp
  text/diagram.cpp text/excerpt.cpp text/glyphs.cpp text/report.cpp text/short_stack.cpp)
target_link_libraries(belay_reports PUBLIC belay_abi belay_llvm_headers LLVMSymbolize)

find_path(CLI11_INCLUDE_DIR CLI/App.hpp REQUIRED)
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)

add_executable(belay help.cpp main.cpp options_command.cpp render_command.cpp)
target_include_directories(belay SYSTEM PRIVATE ${CLI11_INCLUDE_DIR} ${TOMLPLUSPLUS_INCLUDE_DIR})
target_compile_definitions(belay PRIVATE BELAY_VERSION="${PROJECT_VERSION}" TOML_HEADER_ONLY=1 TOML_EXCEPTIONS=0)
target_link_libraries(belay PRIVATE belay_reports belay_quick_start)
set_target_properties(belay PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${BELAY_BIN_DIR})
