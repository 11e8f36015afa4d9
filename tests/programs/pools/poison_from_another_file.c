// with: Inputs/poisoner.c
#include "../Inputs/twin.h"

void poison(void* start, size_t size);

NOINLINE static void poke(char* bytes, long index) { bytes[index] = 1; }  // expect: out-of-bounds

int main(void) {
  char* block = malloc(300000);
  poison(block + 200000, 100);
  poke(block, 199999 + FAULT);
  free(block);
}
