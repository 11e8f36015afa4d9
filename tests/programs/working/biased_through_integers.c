// Biased pointers that spend time as integers, as bytes and in unions.
#include "../Inputs/twin.h"

union cell {
  char* pointer;
  uintptr_t number;
};

NOINLINE static void copy_bytes(void* to, const void* from, size_t size) {
  while (size--) ((volatile char*)to)[size] = ((const char*)from)[size];
}

int main(void) {
  char *data = calloc(64, 1), *other = calloc(64, 1), *copy;
  data[0] = 7;
  other[0] = 9;
  const long bias = gap(data, other);
  char* biased = hidden(data + bias);
  REQUIRE(((char*)opaque((intptr_t)biased))[-bias] == 7);
  REQUIRE(*(char*)((uintptr_t)data + bias) == 9);

  volatile union cell cell = {.pointer = biased}, second;
  second.number = cell.number;
  REQUIRE(second.pointer[-bias] == 7);
  cell.number = (uintptr_t)other;
  REQUIRE(cell.pointer[0] == 9);

  copy_bytes(&copy, &biased, sizeof copy);
  REQUIRE(copy[-bias] == 7);
  free(data);
  free(other);
}
