// The models apply to a library function that is called through a pointer.
#include <string.h>

#include "../Inputs/twin.h"

int main(void) {
  void* (*volatile copy)(void*, const void*, size_t) = memcpy;
  void (*volatile release)(void*) = free;
  char* block = malloc(8);
  copy(block, "123456789", 8 + FAULT);  // expect: out-of-bounds
  release(block);
  release(PICK(block, NULL));  // expect: double-free
}
