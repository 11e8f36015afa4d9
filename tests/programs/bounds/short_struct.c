// A struct is allocated too small. Its early members are fine, and a write to a later one spares the next block.
#include "../Inputs/twin.h"

struct record {
  long id, count, total, spare;
};

NOINLINE static void update(struct record* r, int wholly) {
  r->id = 1;
  if (wholly) r->total = -1;  // expect: out-of-bounds
}

int main(void) {
  struct record* r = malloc(PICK(sizeof r, sizeof *r));
  long* next = calloc(1, sizeof *next);
  update(r, opaque(0));
  update(r, opaque(1));
  REQUIRE(*next == 0);
  free(next);
  free(r);
}
