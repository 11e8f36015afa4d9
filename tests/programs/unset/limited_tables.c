// Limiting each entry of a table carries its state. A choice that goes anywhere else is a branch.
#include "../Inputs/twin.h"

NOINLINE static void slide(unsigned short* entry, unsigned count, unsigned window) {
  do {
    const unsigned old = *entry;
    *entry++ = (unsigned short)(old >= window ? old - window : 0);
  } while (--count);
}

int main(void) {
  unsigned short* table = malloc(64 * sizeof *table);
  table[0] = 100;
  if (!FAULT) table[1] = table[2] = table[3] = 0;
  slide(table, opaque(64), opaque(32));
  REQUIRE(table[0] == 68);
  if (table[1] == 7) use(0);  // expect: uninitialized
  const int second = table[2], third = table[3];
  const int limited = second > 9 ? 9 : second;  // expect: uninitialized
  table[0] = third > 9 ? table[0] : 1;          // expect: uninitialized
  free(table);
}
