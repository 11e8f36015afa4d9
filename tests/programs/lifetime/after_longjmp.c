// A frame that longjmp abandons has ended.
#include <setjmp.h>

#include "../Inputs/twin.h"

static jmp_buf recovery;
static char* message;

NOINLINE static void fail(void) {
  PICK(auto, static) char text[16] = "failed";
  message = text;
  longjmp(recovery, 1);
}

int main(void) {
  if (!setjmp(recovery)) fail();
  use(message[0]);  // expect: use-after-scope
}
