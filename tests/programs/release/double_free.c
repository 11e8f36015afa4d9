// Two owners release one block.
#include <stdlib.h>

#include "../Inputs/twin.h"

int main(void) {
  char *mine = malloc(12), *yours = PICK(mine, malloc(12));
  free(mine);
  free(yours);  // expect: double-free
  return 0;
}
