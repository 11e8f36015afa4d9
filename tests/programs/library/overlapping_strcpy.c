// Trimming a prefix in place with a copy whose operands overlap.
#include <stdio.h>
#include <string.h>

#include "../Inputs/twin.h"

int main(void) {
  char option[32] = "--keep-going";
  volatile int dashes = 2;
  strcpy(option + PICK(0, 16), option + dashes);  // expect: bad-argument
  use(option[0]);
  return 0;
}
