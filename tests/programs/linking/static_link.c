// flags: -static
// An ordinary program that has to be linked statically.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  char* text = malloc(20);
  snprintf(text, 20, "build %d", 12);
  int bad = strlen(text) != 8;
  free(text);
  return bad;
}
