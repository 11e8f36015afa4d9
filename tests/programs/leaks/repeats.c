// Losses at one place are printed once and counted, whichever scans find them. Another place is another finding.
// RUN: belay-cc -O2 %s -o %t && %exits 23 %t 2>&1 | FileCheck %s %no_other_finding
// RUN: belay-cc -O2 -DMENDED %s -o %t && %t 2>&1 | diff /dev/null -
#include "../Inputs/leaks.h"

char* reply;

int main(void) {
  reply = fresh();
  for (int i = 0; i < 54321; i++) {
    MEND(free(reply));
    // CHECK: repeats.c:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}} [belay:leak]
    reply = fresh();
    if (i % 20000 == 0) belay_check_leaks();
  }
  MEND(free(reply));
  // CHECK: repeats.c:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}} [belay:leak]
  reply = NULL;
  // CHECK: {{ 54,?32[012]([^0-9]|$)}}
}
