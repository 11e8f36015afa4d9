// Goes in front of the peers' tests that ask their tool to mark or check memory, and asks Belay for the same.
#include <sanitizer/asan_interface.h>
#include <sanitizer/msan_interface.h>
#include <unistd.h>

// Belay requires the bytes that a program sends to be addressable and set, even if the call then fails.
#define PEER_CHECK(start, size) (write(-1, (const void*)(start), size), 0)
#define __msan_check_mem_is_initialized PEER_CHECK
// Tests size their buffers by the 8 bytes that ASan poisons together.
#define __asan_get_shadow_mapping(scale, offset) (*(scale) = 3)

#ifdef VGO_linux
#include "memcheck/memcheck.h"
#undef VALGRIND_CHECK_MEM_IS_DEFINED
#undef VALGRIND_CHECK_VALUE_IS_DEFINED
#undef VALGRIND_MAKE_MEM_DEFINED
#undef VALGRIND_MAKE_MEM_NOACCESS
#undef VALGRIND_MAKE_MEM_UNDEFINED
#define VALGRIND_CHECK_MEM_IS_DEFINED PEER_CHECK
#define VALGRIND_CHECK_VALUE_IS_DEFINED(value) PEER_CHECK(&(value), sizeof(value))
#define VALGRIND_MAKE_MEM_DEFINED(at, size) (__asan_unpoison_memory_region(at, size), __msan_unpoison(at, size), 0)
#define VALGRIND_MAKE_MEM_NOACCESS(at, size) (__asan_poison_memory_region(at, size), 0)
#define VALGRIND_MAKE_MEM_UNDEFINED(at, size) (__asan_unpoison_memory_region(at, size), __msan_poison(at, size), 0)
#endif
