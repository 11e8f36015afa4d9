// flags: --belay-checks=strict
// A walk backwards ends on a pointer before the array.
#include <stdio.h>

int main(void) {
  int digits[] = {1, 2, 3};
#ifndef MENDED
  for (int* p = digits + 2; p >= digits; p--) printf("%d", *p);  // expect: stray-pointer
#else
  for (int* p = digits + 3; p > digits;) printf("%d", *--p);
#endif
}
