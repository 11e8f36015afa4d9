// The kind can be turned off when compiling or when running, and added to the fast level. The other kinds stay on.
// RUN: belay-cc -O2 --belay-disable=uninitialized %s -o %t && %exits 23 %t 2>&1 | FileCheck %s %no_other_finding
// RUN: belay-cc -O0 --belay-checks=fast %s -o %t && %exits 23 %t 2>&1 | FileCheck %s %no_other_finding
// RUN: belay-cc -O2 %s -o %t
// RUN: env BELAY_OPTIONS=disable=uninitialized %exits 23 %t 2>&1 | FileCheck %s %no_other_finding
// RUN: %exits 23 %t 2>&1 | FileCheck %s --check-prefixes=ON,CHECK %no_other_finding
// RUN: belay-cc -O2 --belay-checks=fast --belay-enable=uninitialized %s -o %t
// RUN: %exits 23 %t 2>&1 | FileCheck %s --check-prefixes=ON,CHECK %no_other_finding
#include "../Inputs/unset.h"

int main(void) {
  char *block = hidden(malloc(16)), *zeroed = calloc(4, 1);
  // ON: turned_off.c:[[@LINE+1]]:{{.*}} error: {{.*}} [belay:uninitialized]
  if (block[3]) taken();
  // ON: turned_off.c:[[@LINE+1]]:{{.*}} error: {{.*}} [belay:uninitialized]
  fwrite(block + 8, 1, 8, stdout);
  // CHECK: turned_off.c:[[@LINE+1]]:{{.*}} error: {{.*}} [belay:out-of-bounds]
  zeroed[opaque(4)] = 1;
  free(block), free(zeroed);
}
