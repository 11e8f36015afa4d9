// Each mem* function that writes, one byte too far, with sizes that the compiler knows and sizes that it does not.
#define _GNU_SOURCE
#include <string.h>
#include <strings.h>

#include "../Inputs/twin.h"

int main(void) {
  char *to = malloc(7), from[16] = "abcdefghijklmno";
  const size_t size = opaque(7 + FAULT);
  memcpy(to, from, size);            // expect: out-of-bounds
  memcpy(to, from, 7 + FAULT);       // expect: out-of-bounds
  memcpy(to - FAULT, from, 1);       // expect: out-of-bounds
  __builtin_memcpy(to, from, size);  // expect: out-of-bounds
  memmove(to, from, size);           // expect: out-of-bounds
  memmove(to + 1, to, size - 1);     // expect: out-of-bounds
  mempcpy(to, from, size);           // expect: out-of-bounds
  memccpy(to, from, 'z', size);      // expect: out-of-bounds
  memset(to, 0, size);               // expect: out-of-bounds
  memset(hidden(to), 0, 7 + FAULT);          // expect: out-of-bounds
  bzero(to, size);                   // expect: out-of-bounds
  explicit_bzero(to, size);          // expect: out-of-bounds
  bcopy(from, to, size);             // expect: out-of-bounds
  free(to);
}
