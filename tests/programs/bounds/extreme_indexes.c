// runs: apart
// Indexes so large that the address is unmapped, is not canonical, or wraps around.
#include <limits.h>
#include <string.h>

#include "../Inputs/twin.h"

static char global[8];

int main(void) {
  char *heap = calloc(8, 1), local[8] = {0};
  if (CHOSEN) use(heap[opaque(FAULT * (1L << 32))]);       // expect: out-of-bounds
  if (CHOSEN) use(heap[opaque(FAULT * (1L << 47))]);       // expect: out-of-bounds
  if (CHOSEN) heap[opaque(FAULT * LONG_MIN)] = 1;          // expect: out-of-bounds
  if (CHOSEN) use(heap[opaque(FAULT * -(intptr_t)heap)]);  // expect: out-of-bounds
  if (CHOSEN) use(local[(unsigned)opaque(-FAULT)]);        // expect: out-of-bounds
  if (CHOSEN) global[opaque(FAULT * INT_MIN)] = 1;         // expect: out-of-bounds
  if (CHOSEN) memset(heap + 4, 0, opaque(-FAULT));         // expect: out-of-bounds
  free(heap);
}
