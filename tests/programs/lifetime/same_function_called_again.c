// The stale address names the very same local in a later call of the same function.
#include "../Inputs/twin.h"

static int* remembered;

NOINLINE static void visit(int first) {
  int local = first;
  if (first || !FAULT) remembered = &local;
  hidden(&local);
  use(*remembered);  // expect: use-after-scope
}

int main(void) {
  visit(1);
  visit(0);
}
