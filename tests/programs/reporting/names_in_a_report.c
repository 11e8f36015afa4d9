// A report names the access, the expression, the block and its history, with no -g and at any level.
// RUN: belay-cc -O0 %s -o %t && %exits 23 %t 2>&1 | FileCheck %s
// RUN: belay-cc -O2 %s -o %t && %exits 23 %t 2>&1 | FileCheck %s
// RUN: belay-cc -O2 -DMENDED %s -o %t && %t 2>&1 | diff /dev/null -
#include "../Inputs/twin.h"

struct node {
  long id;
  struct node* next;
};

static int totals[5];

NOINLINE static char peek(const char* text, long at) { return text[at]; }

int main(void) {
  struct node* n = calloc(1, sizeof *n);
  if (FAULT) free(n);
  hidden(n->next);
  // CHECK: report.c:[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}read{{.*}}`n->next`{{.*}} [belay:use-after-free]
  // CHECK: hidden(n->next);
  // CHECK-DAG: names_in_a_report.c:[[@LINE-5]]
  // CHECK-DAG: names_in_a_report.c:[[@LINE-5]]
  if (!FAULT) free(n);

  const long month = opaque(4 + FAULT);
  totals[month] = 1;
  // CHECK: report.c:[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}write{{.*}}`totals[month]`{{.*}} [belay:out-of-bounds]

  char greeting[6] = "hello";
  use(peek(greeting, 5 + FAULT));
  // CHECK: error: {{.*}}read{{.*}}`text[at]`{{.*}} [belay:out-of-bounds]
  // CHECK-DAG: `greeting`
  // CHECK-DAG: names_in_a_report.c:[[@LINE-3]]
}
