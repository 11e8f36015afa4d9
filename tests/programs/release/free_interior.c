// The pointer was advanced before the release.
#include <stdlib.h>

#include "../Inputs/twin.h"

int main(void) {
  char *start = calloc(12, 1), *volatile word = start + 2;
  free(PICK(word, NULL));  // expect: invalid-free
  free(start);
  return 0;
}
