// options: halt=true exit_code=42
// status: 42
// Options combine.
#include "../Inputs/twin.h"

int main(void) {
  char* block = malloc(4);
  free(block);
  free(PICK(block, NULL));  // expect: double-free
  return FAULT;
}
