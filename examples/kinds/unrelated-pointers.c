// flags: --belay-checks=strict
// The offset into a copy is measured from the original.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  char line[] = "key=value";
  char* copy = strdup(line);
  char* equals = strchr(copy, '=');
#ifndef MENDED
  printf("%td\n", equals - line);  // expect: unrelated-pointers
#else
  printf("%td\n", equals - copy);
#endif
  free(copy);
}
