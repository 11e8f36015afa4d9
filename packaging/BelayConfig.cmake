# find_package(Belay) gives these two functions and the imported command Belay::belay.
if(CMAKE_VERSION VERSION_LESS 4.4)
  set(Belay_FOUND FALSE)
  set(Belay_NOT_FOUND_MESSAGE "Belay needs CMake 4.4 or later")
  return()
endif()
cmake_policy(VERSION 4.4)

if(NOT TARGET Belay::belay)
  file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}/../../.." _belay_prefix)
  set_property(GLOBAL PROPERTY BELAY_PREFIX "${_belay_prefix}")
  add_executable(Belay::belay IMPORTED GLOBAL)
  set_target_properties(Belay::belay PROPERTIES IMPORTED_LOCATION "${_belay_prefix}/bin/belay")
endif()

# belay_check(TARGET... [LEVEL fast|full|strict] [COVERAGE] [FLAGS flag...])
#
# Builds the targets with Belay, whichever compiler the rest of the project has.
function(belay_check)
  cmake_parse_arguments(PARSE_ARGV 0 given "COVERAGE" "LEVEL" "FLAGS")
  if(NOT given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "belay_check needs a target")
  endif()
  if(given_LEVEL)
    list(APPEND given_FLAGS "--belay-checks=${given_LEVEL}")
  endif()
  if(given_COVERAGE)
    list(APPEND given_FLAGS --belay-coverage)
  endif()
  get_property(prefix GLOBAL PROPERTY BELAY_PREFIX)
  set(c "${prefix}/lib/belay/launch" "${prefix}/bin/belay-cc")
  set(cxx "${prefix}/lib/belay/launch" "${prefix}/bin/belay-c++")
  # A program that is not checked itself must load the runtime first, for that to own the heap.
  string(JOIN " " runtime "SHELL:-Wl,--push-state,--no-as-needed" "\"${prefix}/lib/belay/libbelay_rt.so\""
    "-Wl,--pop-state -Xlinker -rpath -Xlinker" "\"${prefix}/lib/belay\"")
  foreach(target IN LISTS given_UNPARSED_ARGUMENTS)
    # Precompiled headers, modules and link-time optimisation would get the flags of the other compiler.
    set_target_properties(${target} PROPERTIES BELAY_CHECKED ON
      C_COMPILER_LAUNCHER "${c}" CXX_COMPILER_LAUNCHER "${cxx}" C_LINKER_LAUNCHER "${c}" CXX_LINKER_LAUNCHER "${cxx}"
      DISABLE_PRECOMPILE_HEADERS ON CXX_SCAN_FOR_MODULES OFF INTERPROCEDURAL_OPTIMIZATION OFF)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${given_FLAGS};-Wno-unknown-warning-option>")
    target_link_options(${target} PRIVATE ${given_FLAGS})
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_OPTIONS
      "$<BUILD_INTERFACE:$<$<NOT:$<BOOL:$<TARGET_PROPERTY:BELAY_CHECKED>>>:${runtime}>>")
  endforeach()
endfunction()

# belay_report_tests([RESULTS folder] [BASELINE path] [CONFIG file])
#
# Each run of CTest writes to a fresh results folder, and its last test, belay-report, fails if findings remain.
# Call it once, from the top directory.
function(belay_report_tests)
  cmake_parse_arguments(PARSE_ARGV 0 given "" "RESULTS;BASELINE;CONFIG" "")
  if(given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "belay_report_tests takes RESULTS, BASELINE and CONFIG, not ${given_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT given_RESULTS)
    set(given_RESULTS belay-results)
  endif()
  get_filename_component(results "${given_RESULTS}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  if(NOT given_CONFIG AND EXISTS "${PROJECT_SOURCE_DIR}/belay.toml")
    set(given_CONFIG "${PROJECT_SOURCE_DIR}/belay.toml")
  endif()
  # The report decides, since only it knows the baseline.
  set(options "results='${results}/run':exit_code=0")
  get_property(prefix GLOBAL PROPERTY BELAY_PREFIX)
  set(report "${prefix}/bin/belay" report "${results}/run")
  if(given_CONFIG)
    get_filename_component(config "${given_CONFIG}" ABSOLUTE)
    string(APPEND options ":config='${config}'")
    list(APPEND report --config "${config}")
  endif()
  if(given_BASELINE)
    get_filename_component(baseline "${given_BASELINE}" ABSOLUTE)
    list(APPEND report --baseline "${baseline}")
  endif()

  add_test(NAME belay-clear COMMAND sh -c [[rm -rf "$0" && mkdir -p "$0"]] "${results}/run")
  add_test(NAME belay-report COMMAND ${report})
  set_tests_properties(belay-clear PROPERTIES FIXTURES_SETUP belay)
  set_tests_properties(belay-report PROPERTIES FIXTURES_CLEANUP belay)

  # First, since the other scripts may add tests.
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/belay-tests.cmake.in" belay-tests.cmake @ONLY)
  get_property(others DIRECTORY PROPERTY TEST_INCLUDE_FILES)
  set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/belay-tests.cmake" ${others})
endfunction()
