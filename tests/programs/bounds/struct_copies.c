// Whole structs are assigned, passed and returned from beyond the last element.
#include "../Inputs/twin.h"

struct small {
  int a, b;
};
struct large {
  long values[9];
};

NOINLINE static int take_small(struct small copy) { return copy.a; }
NOINLINE static long take_large(struct large copy) { return copy.values[0]; }
NOINLINE static struct large fetch(const struct large* from) {
  return *from;  // expect: out-of-bounds
}

int main(void) {
  struct small *smalls = calloc(2, sizeof *smalls), small = {0};
  struct large *larges = calloc(1, 2 * sizeof *larges - FAULT), large = {0};
  const long last = opaque(1 + FAULT);
  small = smalls[last];                 // expect: out-of-bounds
  use(take_small(smalls[last]));        // expect: out-of-bounds
  smalls[last] = (struct small){1, 2};  // expect: out-of-bounds
  large = larges[1];                    // expect: out-of-bounds
  use(take_large(larges[1]));           // expect: out-of-bounds
  large = fetch(&larges[1]);
  larges[1] = large;  // expect: out-of-bounds
  free(smalls);
  free(larges);
}
