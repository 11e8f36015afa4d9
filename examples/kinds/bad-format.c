// The format asks for an `int`, and gets a `double`.
#include <stdio.h>

int main(void) {
  double price = 9.5;
#ifndef MENDED
  printf("%d\n", price);  // expect: bad-format
#else
  printf("%.2f\n", price);
#endif
}
