// A failed allocation is indexed far beyond the first page.
#include "../Inputs/twin.h"

int main(void) {
  long* table = calloc(opaque(PICK(1L << 58, 1 << 20)), sizeof *table);
  table[opaque(1000000)] = 1;  // expect: null-dereference
  free(table);
}
