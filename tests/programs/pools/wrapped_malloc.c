// A function with the attributes that only wraps `malloc` loses none of the heap's checks.
#include "../Inputs/twin.h"

__attribute__((malloc, alloc_size(1))) NOINLINE static void* allocate(size_t size) {
  void* block = malloc(size);
  REQUIRE(block != NULL);
  return block;
}

NOINLINE static void poke(char* bytes, long index) { bytes[index] = 1; }  // expect: out-of-bounds

int main(void) {
  char* text = allocate(10);
  if (!FAULT) text[0] = 0;
  if (text[0] == 'x') use(1);   // expect: uninitialized
  text[opaque(9 + FAULT)] = 0;  // expect: out-of-bounds
  poke(text, 9 + FAULT);
  if (FAULT) free(text);
  text[1] = 0;  // expect: use-after-free
  free(text);   // expect: double-free

  char* lost = allocate(10);
  if (!FAULT) free(lost);
  lost = hidden(NULL);  // expect: leak
  return lost != NULL;
}
