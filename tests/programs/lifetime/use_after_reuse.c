// A stale pointer is used once its address belongs to a new block.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "../Inputs/twin.h"

enum { SIZE = 1 << 16, ROUNDS = 8000 };  // up to 500 MB of churn, barely touched

int main(void) {
  char* old = malloc(SIZE);
  volatile uintptr_t old_address = (uintptr_t)old;
  free(old);
  char* fresh = malloc(SIZE);
  for (int i = 0; i < ROUNDS && (uintptr_t)fresh != old_address; i++) {
    free(fresh);
    fresh = malloc(SIZE);
  }
  fresh[40] = 'n';
  PICK(old, fresh)[40] = 'o';  // expect: use-after-free
  printf("%c\n", fresh[40]);
  free(fresh);
  return 0;
}
