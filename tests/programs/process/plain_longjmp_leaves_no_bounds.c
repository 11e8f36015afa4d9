// plain: Inputs/plain_calls.c Inputs/plain_recovery.c
// Both ends of the jump are in plain code, and only the frames between them are checked.
#include "../Inputs/frames.h"

void plain_fail(void);
void plain_protect(void (*callback)(void));

NOINLINE static void descend(int depth) {
  char small[5];
  hidden(small);
  depth > 0 ? descend(depth - 1) : plain_fail();
  hidden(small);
}

static void start(void) { descend(20); }

int main(void) {
  plain_protect(start);
  require_clean_stack();
}
