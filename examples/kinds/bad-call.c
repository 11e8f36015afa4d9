// The cast hides that the function takes a `double`.
#include <stdio.h>

static void report(double share) { printf("%.1f\n", share); }

int main(void) {
#ifndef MENDED
  void (*callback)(int) = (void (*)(int))report;
#else
  void (*callback)(double) = report;
#endif
  callback(50);  // expect: bad-call
}
