// Nothing reads the block again, so an optimiser would delete the faulty write.
#include <stdlib.h>

#include "../Inputs/twin.h"

int main(void) {
  int* counts = malloc(10 * sizeof *counts);
  for (int i = 0; i < 10 + FAULT; i++) counts[i] = 0;  // expect: out-of-bounds
  free(counts);
  return 0;
}
