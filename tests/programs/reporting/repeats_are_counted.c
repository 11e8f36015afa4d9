// A fault that happens a million times is printed once and counted.
// RUN: belay-cc -O2 %s -o %t
// RUN: %exits 23 timeout 60 %t 2>&1 | FileCheck %s %no_other_finding
// RUN: belay-cc -O2 -DMENDED %s -o %t && %t 2>&1 | diff /dev/null -
#include "../Inputs/twin.h"

int main(void) {
  char* block = calloc(4, 1);
  // CHECK: repeats_are_counted.c:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}} [belay:out-of-bounds]
  for (long i = 0; i < 1000000; i++) use(block[opaque(3 + FAULT)]);
  // CHECK: {{1,?000,?000|999,?999}}
  free(block);
}
