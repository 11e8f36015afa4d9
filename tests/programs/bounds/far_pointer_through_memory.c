// A cursor that has left its block is stored, copied with its struct, and used later.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "../Inputs/twin.h"

struct reader {
  int line;
  char* cursor;
};

__attribute__((noinline)) static char peek(const struct reader* r) {
  return *r->cursor;  // expect: out-of-bounds
}

int main(void) {
  char *input = calloc(100, 1), *secret = calloc(100, 1);
  struct reader* r = calloc(2, sizeof *r);
  volatile long skip = (intptr_t)secret - (intptr_t)input + 50;
  r[0].cursor = input + PICK(skip, 50);
  memcpy(&r[1], &r[0], sizeof *r);
  volatile char seen = peek(&r[1]);
  (void)seen;
  free(r);
  free(secret);
  free(input);
  return 0;
}
