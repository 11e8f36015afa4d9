// flags: -static
#include "../Inputs/mapped.h"

void __asan_poison_memory_region(const volatile void* start, size_t size);
void __lsan_ignore_object(const void* pointer);

int main(int argc, char** argv) {
  char* text = map(600);
  text[opaque(599 + FAULT)] = 1;  // expect: out-of-bounds
  __asan_poison_memory_region(text + 100, 100);
  text[opaque(99 + FAULT)] = 1;  // expect: out-of-bounds
  if (FAULT) munmap(text, 600);
  text[0] = 1;                              // expect: use-after-free
  argv[opaque(PICK(100000, argc))] = NULL;  // expect: out-of-bounds
  __lsan_ignore_object(malloc(8));
}
