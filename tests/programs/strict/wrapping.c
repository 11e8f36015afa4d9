// flags: --belay-checks=strict -fwrapv -static
#include <limits.h>

int main(void) {
  volatile int most = INT_MAX, divisor = 0;
#ifdef MENDED
  divisor = 1;
#endif
  most = most + 1;
  most = most / divisor;  // expect: arithmetic
}
