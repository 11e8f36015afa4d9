// Where plain code drops the last pointer, the finding says so, and blames no line that only dropped a copy.
// RUN: gcc -O2 -c %S/../Inputs/keeper.c -o %t.keeper.o && gcc -O2 -c %S/../Inputs/plain_holders.c -o %t.holders.o
// RUN: for level in -O0 -O2; do \
// RUN:   belay-cc $level %s %t.keeper.o %t.holders.o -o %t || exit 1; \
// RUN:   %exits 23 %t 2>&1 | FileCheck %s %no_other_finding || exit 1; \
// RUN:   belay-cc $level -DMENDED %s %t.keeper.o %t.holders.o -o %t && %t 2>&1 | diff /dev/null - || exit 1; \
// RUN: done
#include "../Inputs/leaks.h"

void keep(void*), *give_back(void), clear_pointer(void**);

static void* holder;

static void drop_what_is_kept(void) {
  MEND(free(give_back()));
  keep(NULL);
  REQUIRE_LOST(1);
}

static void handed_over_at_once(void) {
  // CHECK: lost_by_plain_code.c:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}unchecked code{{.*}} [belay:leak]
  keep(malloc(8));
}

static void handed_over_before_a_scan(void) {
  // CHECK: lost_by_plain_code.c:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}unchecked code{{.*}} [belay:leak]
  char* block = malloc(8);
  keep(block);
  block = NULL;
  SCAN();
}

static void handed_over_by_a_local(void) {
  // CHECK: lost_by_plain_code.c:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}unchecked code{{.*}} [belay:leak]
  char* block = malloc(8);
  keep(block);
}

static void cleared_in_place(void) {
  // CHECK: lost_by_plain_code.c:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}unchecked code{{.*}} [belay:leak]
  holder = malloc(8);
  MEND(free(holder));
  clear_pointer(&holder);
  REQUIRE_LOST(1);
}

// Here plain code lets go first, so the loss is the checked line's.
static void taken_back(void) {
  keep(malloc(8));
  holder = give_back();
  keep(NULL);
  MEND(free(holder));
  // CHECK: lost_by_plain_code.c:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}`holder`{{.*}}is overwritten{{.*}} [belay:leak]
  holder = NULL;
}

int main(void) {
  handed_over_at_once();
  drop_what_is_kept();
  handed_over_before_a_scan();
  drop_what_is_kept();
  handed_over_by_a_local();
  drop_what_is_kept();
  cleared_in_place();
  taken_back();
}
