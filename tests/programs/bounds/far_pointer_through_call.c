// with: Inputs/poke.c
// The pointer has already jumped into another live block when it is passed to another file.
#include <stdint.h>
#include <stdlib.h>

#include "../Inputs/twin.h"

void poke(void (*store)(char*), char* at);

static void store(char* at) {
  *at = 1;  // expect: out-of-bounds
}

int main(void) {
  char *first = calloc(64, 1), *second = calloc(64, 1);
  volatile long jump = (intptr_t)second - (intptr_t)first + 8;
  poke(store, first + PICK(jump, 8));
  free(first);
  free(second);
  return 0;
}
