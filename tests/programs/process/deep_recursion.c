// Recursion that takes a tenth of the usual stack in a plain build fits in a checked one.
#include "../Inputs/twin.h"

NOINLINE static long depth(const long* outer, long left) {
  const long here = *outer + 1;
  return left == 0 ? here : opaque(depth(&here, left - 1));
}

int main(void) { REQUIRE(depth(&(long){0}, 12000) == 12001); }
