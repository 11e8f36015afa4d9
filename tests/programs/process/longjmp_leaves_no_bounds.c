// plain: Inputs/plain_calls.c
// After a jump out of checked frames, plain code lends the same stack to a checked callback.
#include <setjmp.h>
#include <signal.h>

#include "../Inputs/frames.h"

static sigjmp_buf recovery;
static void* builtin_recovery[5];

static void jump(int unused) { siglongjmp(recovery, 1); }

NOINLINE static void descend(int depth, int way) {
  char small[5], variable[depth + 1];
  hidden(small), hidden(variable);
  if (depth > 0) descend(depth - 1, way);
  if (way == 0) jump(0);
  if (way == 1) raise(SIGUSR1);
  __builtin_longjmp(builtin_recovery, 1);
}

int main(void) {
  char survivor[8] = "alive", *volatile kept = survivor;
  signal(SIGUSR1, jump);
  if (!sigsetjmp(recovery, 1)) descend(20, 0);
  require_clean_stack();
  if (!sigsetjmp(recovery, 1)) descend(20, 1);
  require_clean_stack();
  if (!__builtin_setjmp(builtin_recovery)) descend(20, 2);
  require_clean_stack();
  REQUIRE(kept[4] == 'e');
}
