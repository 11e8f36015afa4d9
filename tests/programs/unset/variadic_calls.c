// Arguments are read from the register save area and the stack, where unset locals lay a moment before.
#include <stdarg.h>

#include "../Inputs/unset.h"

struct half {
  int set, unset;
};
struct large {
  long set, unset[5];
};

NOINLINE static void leave_unset_stack(void) {
  char unset[4096];
  hidden(unset);
}

NOINLINE static void take(int count, ...) {
  va_list list, copy;
  va_start(list, count);
  va_copy(copy, list);
  while (count--) use(va_arg(list, long)), use(va_arg(list, double));
  REQUIRE(va_arg(list, struct half).set == 1 && va_arg(list, struct large).set == 2 && va_arg(list, long double) == 3);
  use(va_arg(copy, long));
  va_end(copy);
  va_end(list);
}

int main(void) {
  struct half half;
  struct large large;
  half.set = 1, large.set = 2;
  for (unsigned long value = 0; value < 256; value++) {
    const long n = value * 0x0101010101010101;
    leave_unset_stack();
    take(1, n, 1., half, large, 3.L);
    leave_unset_stack();
    take(9, n, 1., n, 1., n, 1., n, 1., n, 1., n, 1., n, 1., n, 1., n, 1., half, large, 3.L);
  }
}
