// At the fast level a leak is reported at exit, on its allocation and with that stack.
// RUN: for level in -O0 -O2; do \
// RUN:   belay-cc --belay-checks=fast $level %s -o %t || exit 1; \
// RUN:   for way in return exit _exit; do %exits 23 %t $way 2>&1 | FileCheck %s %no_other_finding || exit 1; done; \
// RUN:   belay-cc --belay-checks=fast $level -DMENDED %s -o %t || exit 1; \
// RUN:   for way in return exit _exit; do %t $way 2>&1 | diff /dev/null - || exit 1; done; \
// RUN: done
#include <unistd.h>

#include "../Inputs/leaks.h"

static char* never_read;
char** volatile table;

// CHECK: {{^}}the program ends
// CHECK: fast_level.c:[[@LINE+3]]:{{[0-9]+}}: error: {{.*}} [belay:leak]
// CHECK-DAG: make_table at {{.*}}fast_level.c:
// CHECK-DAG: {{[^0-9]2 blocks}}
static NOINLINE char** allocate(void) { return calloc(4, sizeof(char*)); }

static NOINLINE void make_table(void) {
  table = allocate();
  table[1] = fresh();
}

int main(int argc, char** argv) {
  never_read = fresh();
  char* held = fresh();
  make_table();
  MEND(free(table[1]), free(table));
  table = NULL;
  idle();
  if (FAULT) fputs("the program ends\n", stderr);
  if (!strcmp(argv[1], "exit")) exit(0);
  if (!strcmp(argv[1], "_exit")) _exit(0);
  finish(held);
}
