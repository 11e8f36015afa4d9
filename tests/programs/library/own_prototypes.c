// Old programs declare the C library's functions for themselves.
#include "../Inputs/twin.h"

long write(int descriptor, const void* bytes, unsigned long count);

int main(void) {
  char* bytes = calloc(8, 1);
  use(write(-1, bytes, 8 + FAULT));  // expect: out-of-bounds
  free(bytes);
}
