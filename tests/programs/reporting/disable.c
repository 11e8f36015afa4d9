// options: disable=use-after-free+double-free
// status: 23
// Disabled kinds are not reported, and the others still are.
#include "../Inputs/twin.h"

int main(void) {
  char *block = calloc(4, 1), local[4] = {0};
  if (FAULT) free(block);
  use(block[0]);
  free(block);
  use(local[opaque(3 + FAULT)]);  // expect: out-of-bounds
}
