#include <sanitizer/asan_interface.h>

void poison(void* start, size_t size) { __asan_poison_memory_region(start, size); }
