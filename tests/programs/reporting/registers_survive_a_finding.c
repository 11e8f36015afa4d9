// status: 23
// Values that are live across a faulty access, in integer and vector registers, are the same after its report.
#include "../Inputs/twin.h"

NOINLINE static double mix(const char* text, long a, long b, long c, long d, double x, double y, long double z) {
  const long product = a * b, sum = c + d;
  const double ratio = x / y;
  const char ignored = *(const volatile char*)text;  // expect: out-of-bounds
  return product + sum + a + b + c + d + ratio + x + y + z;
}

int main(void) {
  char* text = calloc(4, 1);
  REQUIRE(mix(text + 3 + FAULT, opaque(2), opaque(3), opaque(4), opaque(5), opaque(8), opaque(2), opaque(1)) == 44);
  free(text);
}
