// Leak checking can be turned off, and obeys halt.
// RUN: belay-cc -O2 %s -o %t
// RUN: env BELAY_OPTIONS=disable=leak %t 2>&1 | FileCheck %s --check-prefix=OFF --implicit-check-not='{{.}}'
// RUN: env BELAY_OPTIONS=halt=true %exits 23 %t 2>&1 | FileCheck %s --implicit-check-not='{{^}}went on'
// RUN: belay-cc -O2 --belay-disable=leak %s -o %t
// RUN: %t 2>&1 | FileCheck %s --check-prefix=OFF --implicit-check-not='{{.}}'
// OFF: went on
#include "../Inputs/leaks.h"

int main(void) {
  char* block = fresh();
  // CHECK: options.c:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}} [belay:leak]
  block = NULL;
  belay_check_leaks();
  fputs("went on\n", stderr);
}
