// runs: apart
// A scalar is reported where it is passed or returned, and not again by the function that receives it.
#include "../Inputs/unset.h"

NOINLINE static void decides(int number) {
  if (number) taken();
}
NOINLINE static void ignores(int number) {}
static inline __attribute__((always_inline)) void inlined(int number) {}
NOINLINE static void takes_real(double number) {}
NOINLINE static void takes_pointer(void* pointer) {}
NOINLINE static void takes_eight(int a, int b, int c, int d, int e, int f, int g, int h) {}
NOINLINE static void variadic(int count, ...) {}

NOINLINE static int status(void) {
  int result MEND(= 0);
  if (CHOSEN) return result;  // expect: uninitialized
  return 0;
}

static double weight(const double* weights) {
  if (CHOSEN) return weights[1] * 2;  // expect: uninitialized
  return 0;
}

int main(void) {
  int number MEND(= 0);
  double real MEND(= 0), weights[2] MEND(= {0});
  void* pointer MEND(= NULL);
  void (*volatile indirect)(int) = decides;
  if (CHOSEN) decides(number);                           // expect: uninitialized
  if (CHOSEN) ignores(number);                           // expect: uninitialized
  if (CHOSEN) inlined(number);                           // expect: uninitialized
  if (CHOSEN) indirect(number + 1);                      // expect: uninitialized
  if (CHOSEN) takes_real(real);                          // expect: uninitialized
  if (CHOSEN) takes_pointer(pointer);                    // expect: uninitialized
  if (CHOSEN) takes_eight(1, 2, 3, 4, 5, 6, 7, number);  // expect: uninitialized
  if (CHOSEN) variadic(2, 1, number);                    // expect: uninitialized
  if (CHOSEN) printf("%g\n", real);                      // expect: uninitialized
  if (CHOSEN) putchar(number);                           // expect: uninitialized
  if (status()) taken();
  if (weight(weights) > 1) taken();
}
