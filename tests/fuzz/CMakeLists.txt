# The library asks for loops to be unrolled, which instrumentation can prevent.
set(sanitizers -Wno-pass-failed -Wno-missing-field-initializers -fsanitize=address,undefined -fno-sanitize-recover=all)

# The report code once more, instrumented.
get_target_property(sources belay_reports SOURCES)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/src/tool/)
list(APPEND sources ${PROJECT_SOURCE_DIR}/src/tool/heap/profile.cpp ${PROJECT_SOURCE_DIR}/src/tool/results/log.cpp)
list(FILTER sources EXCLUDE REGEX "/symbols/(module|symbolizer)\\.cpp$")
add_library(fuzzed_reports STATIC ${sources})
target_compile_options(fuzzed_reports PUBLIC -O1 -gline-tables-only -fsanitize=fuzzer-no-link ${sanitizers})
target_link_options(fuzzed_reports PUBLIC -fsanitize=fuzzer ${sanitizers})
target_link_libraries(fuzzed_reports PUBLIC belay_abi belay_llvm_headers LLVMSupport)
target_precompile_headers(fuzzed_reports PRIVATE <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h> <algorithm>)
set_target_properties(fuzzed_reports PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

foreach(name formats models options record site_table stored)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE fuzzed_reports)
endforeach()

add_executable(fuzz_mapping mapping.cpp
  ${PROJECT_SOURCE_DIR}/src/runtime/platform/memory_map.cpp ${PROJECT_SOURCE_DIR}/src/runtime/platform/system.cpp)
target_compile_options(fuzz_mapping PRIVATE -O1 -gline-tables-only -fsanitize=fuzzer ${sanitizers})
target_link_options(fuzz_mapping PRIVATE -fsanitize=fuzzer ${sanitizers})
target_link_libraries(fuzz_mapping PRIVATE belay_abi)
