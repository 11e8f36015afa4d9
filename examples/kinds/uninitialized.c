// `malloc` does not clear its block.
#include <stdio.h>
#include <stdlib.h>

struct options { int verbose; };

int main(void) {
#ifndef MENDED
  struct options* options = malloc(sizeof *options);
#else
  struct options* options = calloc(1, sizeof *options);
#endif
  if (options->verbose) puts("starting");  // expect: uninitialized
  free(options);
}
