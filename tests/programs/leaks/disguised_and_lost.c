// A block that may be hidden gets its verdict at exit.
// RUN: belay-cc -O2 %s -o %t && %exits 23 %t 2>&1 | FileCheck %s %no_other_finding
// RUN: belay-cc -O2 -DMENDED %s -o %t && %t 2>&1 | diff /dev/null -
#include "../Inputs/leaks.h"

#define KEY 0x5a5a5a5a5a5a5a5a

static volatile uintptr_t disguised;

// CHECK: {{^}}the program ends
// CHECK: error: {{.*}} [belay:leak]
int main(void) {
  disguised = (uintptr_t)malloc(8) ^ KEY;
  SCAN();
  MEND(free((void*)(disguised ^ KEY)));
  disguised = 0;
  if (FAULT) fputs("the program ends\n", stderr);
}
