// A report names what was read and where it came from, with no flag and at every optimisation level.
// RUN: for level in 0 1 2 3 s; do \
// RUN:   belay-cc -w -O$level %s -o %t && %exits 23 %t 2>&1 | FileCheck %s %no_other_finding || exit 1; \
// RUN: done
#include "../Inputs/unset.h"

struct job {
  int id, priority;
};

int main(void) {
  // CHECK: names_and_origins.c:[[@LINE+3]]:{{.*}} error: {{.*}}`width`{{.*}} [belay:uninitialized]
  // CHECK: names_and_origins.c:[[@LINE+1]]:{{[0-9]+}}: note:
  int width;
  if (width) taken();

  // CHECK: names_and_origins.c:[[@LINE+4]]:{{.*}} error: {{.*}}`job->priority`{{.*}} [belay:uninitialized]
  // CHECK: names_and_origins.c:[[@LINE+1]]:{{[0-9]+}}: note:
  struct job* job = malloc(sizeof *job);
  job->id = 1;
  if (job->priority > 3) taken();

  // CHECK: names_and_origins.c:[[@LINE+5]]:{{.*}} error: {{.*}}`queue[0].priority`{{.*}} [belay:uninitialized]
  // CHECK: names_and_origins.c:[[@LINE+1]]:{{[0-9]+}}: note:
  struct job draft;
  struct job* queue = calloc(2, sizeof *queue);
  draft.id = 2, queue[0] = draft;
  if (queue[0].priority > 3) taken();
  free(job), free(queue);
}
