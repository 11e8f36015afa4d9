// An index big enough to land inside another live heap block.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "../Inputs/twin.h"

int main(void) {
  long* prices = calloc(32, sizeof *prices);
  long* stock = calloc(32, sizeof *stock);
  // Stands in for a corrupt index; works with any allocator layout.
  volatile long slot = ((intptr_t)stock - (intptr_t)prices) / (long)sizeof(long) + 3;
  prices[PICK(slot, 3)] = 99;  // expect: out-of-bounds
  printf("%ld\n", stock[3]);
  free(stock);
  free(prices);
  return 0;
}
