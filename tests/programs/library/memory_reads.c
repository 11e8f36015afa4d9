// Each mem* function that reads, one byte too far.
#define _GNU_SOURCE
#include <string.h>
#include <strings.h>

#include "../Inputs/twin.h"

int main(void) {
  char *from = calloc(7, 1), other[16] = {0};
  const size_t size = opaque(7 + FAULT);
  use(memcmp(from, other, size));                   // expect: out-of-bounds
  use(memcmp(other, from, 7 + FAULT) == 0);         // expect: out-of-bounds
  use(bcmp(from, other, size));                     // expect: out-of-bounds
  hidden(memchr(from, 'z', size));                  // expect: out-of-bounds
  hidden(memrchr(from, 'z', size));                 // expect: out-of-bounds
  hidden(memmem(from, size, "z", 1));               // expect: out-of-bounds
  hidden(memmem(other, sizeof other, from, size));  // expect: out-of-bounds
  memcpy(other, from, size);                        // expect: out-of-bounds
  memmove(other, from, size);                       // expect: out-of-bounds
  mempcpy(other, from, size);                       // expect: out-of-bounds
  memccpy(other, from, 'z', size);                  // expect: out-of-bounds
  bcopy(from, other, size);                         // expect: out-of-bounds
  free(from);
}
