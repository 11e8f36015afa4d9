# A command runs once for each file or finding, so it must start fast: it takes only the code that it uses from
# LLVM's archives, and loads neither libLLVM.so nor libstdc++.so.
add_library(belay_quick_start INTERFACE)
target_link_options(belay_quick_start INTERFACE
  -no-pie -static-libstdc++ -static-libgcc LINKER:--as-needed LINKER:--gc-sections)

find_library(CLANG_DRIVER_ARCHIVE libclangDriver.a PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH REQUIRED)
find_library(CLANG_OPTIONS_ARCHIVE libclangOptions.a PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH REQUIRED)

add_library(belay_driver STATIC checks.cpp command.cpp invocation.cpp launch.cpp old_objects.cpp refusal.cpp)
target_link_libraries(belay_driver PUBLIC belay_abi belay_llvm_headers
  ${CLANG_DRIVER_ARCHIVE} ${CLANG_OPTIONS_ARCHIVE} LLVMOption LLVMTargetParser LLVMSupport)

function(add_driver target command clang)
  add_executable(${target} main.cpp)
  target_compile_definitions(${target} PRIVATE BELAY_COMMAND="${command}" BELAY_CLANG="${clang}")
  target_link_libraries(${target} PRIVATE belay_driver belay_quick_start)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${command} RUNTIME_OUTPUT_DIRECTORY ${BELAY_BIN_DIR})
endfunction()
add_driver(belay-cc belay-cc ${CMAKE_C_COMPILER})
add_driver(belay-cxx belay-c++ ${CMAKE_CXX_COMPILER})

configure_file(${PROJECT_SOURCE_DIR}/include/belay/belay.h ${PROJECT_BINARY_DIR}/include/belay/belay.h COPYONLY)
