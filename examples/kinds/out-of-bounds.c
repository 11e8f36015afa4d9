// The copy has no room for the terminator.
#include <stdlib.h>
#include <string.h>

int main(void) {
  const char* name = "belay";
#ifndef MENDED
  char* copy = malloc(strlen(name));
#else
  char* copy = malloc(strlen(name) + 1);
#endif
  strcpy(copy, name);  // expect: out-of-bounds
  free(copy);
}
