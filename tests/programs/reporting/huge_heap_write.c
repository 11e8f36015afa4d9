// status: 23
// Faulty writes over megabytes of heap, and into freed blocks, leave the allocator and the checks working.
#include <string.h>

#include "../Inputs/twin.h"

int main(void) {
  char *block = malloc(64), *freed = malloc(64);
  memset(block, 0xff, opaque(PICK(8 << 20, 64)));            // expect: out-of-bounds
  for (long i = 0; i < PICK(20000, 64); i++) block[i] = -1;  // expect: out-of-bounds
  if (FAULT) free(freed);
  memset(freed, 0xff, 64);  // expect: use-after-free
  if (!FAULT) free(freed);
  for (int i = 0; i < 100000; i++) {
    char* fresh = hidden(calloc(64, 1));
    REQUIRE(fresh[0] == 0 && fresh[63] == 0);
    free(fresh);
  }
  use(block[63 + FAULT]);  // expect: out-of-bounds
  free(block);
}
