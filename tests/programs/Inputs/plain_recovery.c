// Plain code that recovers from an error by a jump over its callback's frames.
#include <setjmp.h>

static jmp_buf recovery;

void plain_fail(void) { longjmp(recovery, 1); }

void plain_protect(void (*callback)(void)) {
  if (!setjmp(recovery)) callback();
}
