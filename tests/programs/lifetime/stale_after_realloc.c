// An element pointer is kept across a realloc.
#include <stdlib.h>

#include "../Inputs/twin.h"

int main(void) {
  int* items = calloc(4, sizeof *items);
  int* chosen = &items[2];
  items = realloc(items, 5 * sizeof *items);
  if (!FAULT) chosen = &items[2];
  *chosen = 1;  // expect: use-after-free
  free(items);
  return 0;
}
