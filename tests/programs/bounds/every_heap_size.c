// status: 23
// A heap block of any size holds its first and last byte. An empty block holds none, and realloc sets an exact end.
#include "../Inputs/twin.h"

int main(void) {
  char* block = malloc(0);
  block = FAULT ? block : realloc(block, 1);
  block[0] = 1;  // expect: out-of-bounds
  free(block);
  for (long size = 1; size < (64 << 20); size += size < 1100 ? 1 : size / 7) {
    block = hidden(malloc(size));
    block[0] = block[size - 1] = 1;
    free(block);
  }
  block = realloc(calloc(100, 1), 99);
  use(block[98 + FAULT]);  // expect: out-of-bounds
  free(block);
  block = realloc(calloc(1 << 22, 1), (1 << 23) + 1);
  block[(1 << 23) + FAULT] = 1;  // expect: out-of-bounds
  free(block);
}
