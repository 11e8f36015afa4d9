// A block beyond the reach of 32 bits, barely touched, has exact bounds.
#include "../Inputs/twin.h"

int main(void) {
  long size = (4L << 30) + 3;
  char* block;
  while (!(block = hidden(malloc(size)))) size /= 2;  // the machine may not promise that much
  block[0] = block[size / 2] = block[size - 1] = 1;
  use(((char*)hidden(block + size - 1))[FAULT]);  // expect: out-of-bounds
  free(block);
}
