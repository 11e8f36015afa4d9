// An access that starts inside its block and ends one byte outside it.
#include <complex.h>

#include "../Inputs/twin.h"

#define LAST(type) (*(struct __attribute__((packed, may_alias)) { type value; }*)(end - sizeof(type) + FAULT)).value

int main(void) {
  char *block = calloc(40, 1), *end = block + 40;
  use(LAST(short));          // expect: out-of-bounds
  use(LAST(int));            // expect: out-of-bounds
  use(LAST(long));           // expect: out-of-bounds
  use(LAST(__int128) != 0);  // expect: out-of-bounds
  use(LAST(float) != 0);     // expect: out-of-bounds
  use(LAST(double) != 0);    // expect: out-of-bounds
  LAST(void*) = NULL;        // expect: out-of-bounds
  LAST(double complex) = 0;  // expect: out-of-bounds
  free(block);
}
