// A finding says how the block was lost, names the pointer, and gives the allocation's stack.
// RUN: for level in -O0 -O2; do \
// RUN:   belay-cc $level %s -o %t && %exits 23 %t 2>&1 | FileCheck %s %no_other_finding || exit 1; \
// RUN: done
// RUN: belay-cc -O2 -DMENDED %s -o %t && %t 2>&1 | diff /dev/null -
#include "../Inputs/leaks.h"

struct user {
  char* name;
};

static char* allocate(void) { return malloc(40); }
static char* make_name(void) { return allocate(); }

static void assigned(void) {
  // CHECK: wording.c:[[@LINE+6]]:{{[0-9]+}}: error: {{.*}}`title`{{.*}}is overwritten{{.*}} [belay:leak]
  // CHECK: allocate at {{.*}}wording.c:[[@LINE-5]]:
  // CHECK: make_name at {{.*}}wording.c:[[@LINE-5]]:
  // CHECK: assigned at {{.*}}wording.c:[[@LINE+1]]:
  char* title = make_name();
  MEND(free(title));
  title = NULL;
}

static void assigned_to_a_member(struct user* user) {
  user->name = make_name();
  MEND(free(user->name));
  // CHECK: wording.c:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}`user->name`{{.*}}is overwritten{{.*}} [belay:leak]
  user->name = NULL;
}

static void cleared(struct user* user) {
  user->name = make_name();
  MEND(free(user->name));
  // CHECK: wording.c:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}is overwritten{{.*}} [belay:leak]
  memset(user, 0, sizeof *user);
}

static int returned(void) {
  char *before = make_name(), *forgotten = make_name(), *after = make_name();
  free(before), MEND(free(forgotten)), free(after);
  // CHECK: wording.c:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}`forgotten`{{.*}}goes out of scope{{.*}} [belay:leak]
  return 0;
}

static void ended(char* parameter) {
  MEND(free(parameter));
  // CHECK: wording.c:[[@LINE+1]]:1: error: {{.*}}`parameter`{{.*}}goes out of scope{{.*}} [belay:leak]
}

static void ignored(void) {
  // CHECK: wording.c:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}`make_name{{.*}}is ignored{{.*}} [belay:leak]
  if (FAULT) make_name();
}

static void freed(struct user* user) {
  user->name = make_name();
  MEND(free(user->name));
  // CHECK: wording.c:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}`user{{.*}}is freed{{.*}} [belay:leak]
  free(user);
}

int main(void) {
  struct user* user = calloc(1, sizeof *user);
  assigned(), REQUIRE_LOST(1);
  assigned_to_a_member(user), REQUIRE_LOST(1);
  cleared(user), REQUIRE_LOST(1);
  returned(), REQUIRE_LOST(1);
  ended(make_name());
  REQUIRE_LOST(1);
  ignored(), REQUIRE_LOST(1);
  freed(user), REQUIRE_LOST(1);
}
