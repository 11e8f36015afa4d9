// Scalars, compound literals, wide literals, constants, over-aligned variables and blocks that libc allocates.
#define _GNU_SOURCE
#include <string.h>
#include <wchar.h>

#include "../Inputs/twin.h"

static const short table[3] = {1, 2, 3};
static _Alignas(256) char aligned_global[5];
static int* const file_literal = (int[]){1, 2};

#define BYTE(pointer, last) use(((const char*)hidden(pointer))[(last) + FAULT])

int main(void) {
  int scalar = 0;
  _Alignas(128) char aligned_local[5] = {0};
  char *copy = strdup("abc"), *printed;
  REQUIRE(asprintf(&printed, "%d", 12) == 2);
  REQUIRE((uintptr_t)hidden(aligned_local) % 128 == 0 && (uintptr_t)hidden(aligned_global) % 256 == 0);
  BYTE(&scalar, 3);              // expect: out-of-bounds
  BYTE(((int[]){1, 2, 3}), 11);  // expect: out-of-bounds
  BYTE(file_literal, 7);         // expect: out-of-bounds
  BYTE(L"ab", 11);               // expect: out-of-bounds
  BYTE("", 0);                   // expect: out-of-bounds
  BYTE(__func__, 4);             // expect: out-of-bounds
  BYTE(table, 5);                // expect: out-of-bounds
  BYTE(aligned_global, 4);       // expect: out-of-bounds
  BYTE(aligned_local, 4);        // expect: out-of-bounds
  BYTE(copy, 3);                 // expect: out-of-bounds
  BYTE(printed, 2);              // expect: out-of-bounds
  free(copy);
  free(printed);
}
