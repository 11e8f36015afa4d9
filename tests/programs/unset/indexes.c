// runs: apart
// An unset value forms an address that happens to be valid.
#include "../Inputs/unset.h"

static int table[256];

int main(void) {
  unsigned char index MEND(= 0), *stored = FRESH(1);
  unsigned hash MEND(= 0);
  int local[4] = {0}, *heap = calloc(256, sizeof *heap);
  if (CHOSEN) use(table[index]);                          // expect: uninitialized
  if (CHOSEN) table[index] = 1;                           // expect: uninitialized
  if (CHOSEN) use(heap[*stored]);                         // expect: uninitialized
  if (CHOSEN) *(heap + index) = 1;                        // expect: uninitialized
  if (CHOSEN) use(local[hash & 3]);                       // expect: uninitialized
  if (CHOSEN) heap[hash % 256]++;                         // expect: uninitialized
  if (CHOSEN) memset(heap, 0, index);                     // expect: uninitialized
  if (CHOSEN) memcpy(heap, table + index, sizeof *heap);  // expect: uninitialized
  free(stored), free(heap);
}
