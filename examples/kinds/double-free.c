// The error path frees a block that the common path frees again.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char* line = malloc(80);
  if (fgets(line, 80, stdin) == NULL) {
    puts("no input");
#ifndef MENDED
    free(line);
#endif
  }
  free(line);  // expect: double-free
}
