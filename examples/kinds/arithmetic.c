// flags: --belay-checks=strict
// The product is computed in `int`, and only then widened.
#include <stdio.h>

int main(void) {
  int width = 70000, height = 70000;
#ifndef MENDED
  long pixels = width * height;  // expect: arithmetic
#else
  long pixels = (long)width * height;
#endif
  printf("%ld\n", pixels);
}
