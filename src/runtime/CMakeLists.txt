# The runtime lives inside any process, so it uses no C++ library, and the link fails if it comes to need one.
add_library(belay_runtime_options INTERFACE)
target_link_libraries(belay_runtime_options INTERFACE belay_abi)
target_compile_options(belay_runtime_options INTERFACE
  -fno-rtti -fno-threadsafe-statics -fno-omit-frame-pointer -momit-leaf-frame-pointer -fno-stack-protector -fno-plt
  -fno-strict-aliasing -U_FORTIFY_SOURCE -Wno-missing-field-initializers)

add_library(belay_runtime_core OBJECT
  platform/memory.cpp platform/memory_map.cpp platform/modules.cpp platform/system.cpp platform/tool.cpp
  records/notes.cpp records/records.cpp records/shadow.cpp
  heap/heap.cpp heap/spans.cpp
  threads/callers.cpp threads/thread.cpp threads/traces.cpp threads/unwind.cpp
  blocks/block.cpp blocks/globals.cpp blocks/locals.cpp blocks/passed_pointers.cpp blocks/stored_pointers.cpp
  blocks/strays.cpp
  unset/births.cpp unset/carry.cpp unset/holder.cpp unset/settle.cpp 
  scan/interrupted_calls.cpp scan/kernel.cpp scan/marks.cpp scan/pause.cpp scan/roots.cpp scan/scan.cpp scan/stacks.cpp
  findings/fatal_signals.cpp findings/record_writer.cpp findings/report.cpp findings/settings.cpp
  leaks/places.cpp leaks/plain_calls.cpp leaks/reach.cpp leaks/search.cpp leaks/stamps.cpp leaks/structures.cpp
  leaks/watcher.cpp
  checks/access.cpp checks/heap_calls.cpp checks/io_calls.cpp checks/library_calls.cpp checks/unset_uses.cpp)
target_link_libraries(belay_runtime_core PUBLIC belay_runtime_options)
target_compile_options(belay_runtime_core PRIVATE -fno-exceptions)

set(wrappers libc/malloc.cpp libc/mappings.cpp libc/process.cpp libc/public_calls.cpp libc/stack_exits.cpp
  libc/threads.cpp platform/linkage_threads.cpp)
set_source_files_properties(${wrappers} platform/linkage_shared.cpp platform/linkage_static.cpp
  PROPERTIES COMPILE_OPTIONS "-fno-exceptions")
set_source_files_properties(libc/malloc.cpp PROPERTIES COMPILE_OPTIONS "-fno-exceptions;-fno-builtin")
set_source_files_properties(libc/new_delete.cpp PROPERTIES COMPILE_OPTIONS "-fno-builtin")

add_library(belay_rt SHARED ${wrappers} libc/new_delete.cpp platform/linkage_shared.cpp)
target_link_libraries(belay_rt PRIVATE belay_runtime_core)
target_link_options(belay_rt PRIVATE -nostdlib++ -static-libgcc LINKER:-z,defs,-z,now,-z,nodelete,--exclude-libs,ALL)
set_target_properties(belay_rt PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${BELAY_LIB_DIR})

add_library(belay_rt_static STATIC ${wrappers} libc/new_delete.cpp platform/linkage_static.cpp)
target_link_libraries(belay_rt_static PRIVATE belay_runtime_core)
target_compile_definitions(belay_rt_static PRIVATE BELAY_STATIC BELAY_BIN_DIR="${BELAY_BIN_DIR}")
set_target_properties(belay_rt_static PROPERTIES OUTPUT_NAME belay_rt ARCHIVE_OUTPUT_DIRECTORY ${BELAY_LIB_DIR})

configure_file(static.flags ${BELAY_LIB_DIR}/static.flags COPYONLY)
