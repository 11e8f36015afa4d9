// A checked function stays checked inside an exempt one, whether or not it is inlined.
#include "../Inputs/twin.h"

static inline char inlined(const char* p) {
  return p[3 + FAULT];  // expect: out-of-bounds
}

NOINLINE static char called(const char* p) {
  return p[3 + FAULT];  // expect: out-of-bounds
}

__attribute__((belay_unchecked)) static void exempt(const char* p) {
  use(inlined(p));
  use(called(p));
}

int main(void) {
  char* block = calloc(4, 1);
  exempt(block);
  free(block);
}
