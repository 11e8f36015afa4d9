# The runtime lives inside any process, so it uses no C++ library, and the link fails if it comes to need one.
add_library(belay_runtime_options INTERFACE)
target_link_libraries(belay_runtime_options INTERFACE belay_abi)
target_compile_options(belay_runtime_options INTERFACE
  -fno-rtti -fno-threadsafe-statics -fno-omit-frame-pointer -momit-leaf-frame-pointer -fno-stack-protector -fno-plt
  -fno-strict-aliasing -U_FORTIFY_SOURCE -Wno-missing-field-initializers)

file(GLOB_RECURSE core CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER core EXCLUDE REGEX "^(libc/|platform/linkage_)")
add_library(belay_runtime_core OBJECT ${core})
target_link_libraries(belay_runtime_core PUBLIC belay_runtime_options)
target_compile_options(belay_runtime_core PRIVATE -fno-exceptions)

file(GLOB wrappers CONFIGURE_DEPENDS libc/*.cpp platform/linkage_threads.cpp)
list(FILTER wrappers EXCLUDE REGEX "/new_delete\\.cpp$")
set_source_files_properties(${wrappers} platform/linkage_shared.cpp platform/linkage_static.cpp
  PROPERTIES COMPILE_OPTIONS "-fno-exceptions")
set_source_files_properties(libc/malloc.cpp PROPERTIES COMPILE_OPTIONS "-fno-exceptions;-fno-builtin")
set_source_files_properties(libc/new_delete.cpp PROPERTIES COMPILE_OPTIONS "-fno-builtin")

add_library(belay_rt SHARED ${wrappers} libc/new_delete.cpp platform/linkage_shared.cpp)
target_link_libraries(belay_rt PRIVATE belay_runtime_core)
target_link_options(belay_rt PRIVATE -nostdlib++ -static-libgcc LINKER:-z,defs,-z,now,-z,nodelete,--exclude-libs,ALL
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(belay_rt PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${BELAY_LIB_DIR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

add_library(belay_rt_static STATIC ${wrappers} libc/new_delete.cpp platform/linkage_static.cpp)
target_link_libraries(belay_rt_static PRIVATE belay_runtime_core)
target_compile_definitions(belay_rt_static PRIVATE BELAY_STATIC)
set_target_properties(belay_rt_static PROPERTIES OUTPUT_NAME belay_rt ARCHIVE_OUTPUT_DIRECTORY ${BELAY_LIB_DIR})

configure_file(static.flags ${BELAY_LIB_DIR}/static.flags COPYONLY)
configure_file(belay.gdb ${BELAY_LIB_DIR}/belay.gdb COPYONLY)
