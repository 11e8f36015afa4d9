// Blocks still reachable at exit are listed on request, as notes that leave the exit status alone.
// RUN: belay-cc -O2 %s -o %t
// RUN: %t 0 2>&1 | diff /dev/null -
// RUN: env BELAY_OPTIONS=list_reachable=false %t 0 2>&1 | diff /dev/null -
// RUN: env BELAY_OPTIONS=list_reachable=true %t 0 2>&1 | FileCheck %s %no_other_finding
// RUN: env BELAY_OPTIONS=list_reachable=true %exits 7 %t 7 2>&1 | FileCheck %s %no_other_finding
// RUN: env BELAY_OPTIONS=list_reachable=true %t 0 2>&1 | FileCheck %s --check-prefix=FREED
#include "../Inputs/leaks.h"

static char** table;

int main(int argc, char** argv) {
  // CHECK-DAG: list_reachable.c:[[@LINE+1]]:{{[0-9]+}}: note:
  table = calloc(4, sizeof *table);
  // CHECK-DAG: list_reachable.c:[[@LINE+1]]:{{[0-9]+}}: note:
  char* local = malloc(123);
  // FREED-NOT: list_reachable.c:[[@LINE+1]]:
  free(hidden(malloc(8)));
  exit(atoi(argv[1]));
}
