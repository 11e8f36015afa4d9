// Buffered output and exit handlers are not lost when the exit status is changed, and reports stay off stdout.
// RUN: belay-cc %s -o %t && %exits 23 %t > %t.out
// RUN: printf 'main\nhandler\ndestructor\n' | diff - %t.out
// RUN: belay-cc -DMENDED %s -o %t && %t 2>&1 | diff - %t.out
#include "../Inputs/twin.h"

static void handler(void) { puts("handler"); }
__attribute__((destructor)) static void destructor(void) { puts("destructor"); }

int main(void) {
  char local[4] = {0};
  atexit(handler);
  puts("main");
  use(local[opaque(3 + FAULT)]);
}
