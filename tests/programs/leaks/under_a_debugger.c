// Scans work while a debugger traces the process, which rules out ptrace, and they do not stop the debugger.
// REQUIRES: gdb
// RUN: belay-cc -O2 -pthread %s -o %t
// RUN: timeout 60 gdb -nx -batch -ex run %t 2>&1 \
// RUN:   | FileCheck %s %no_other_finding --implicit-check-not='received signal'
#include <pthread.h>
#include <stdatomic.h>

#include "../Inputs/leaks.h"

static atomic_int stage;

static void* spin(void* unused) {
  char* block = fresh();
  for (stage = 1; stage == 1;) continue;
  finish(block);
  return NULL;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, spin, NULL);
  while (!stage) continue;
  char* block = fresh();
  // CHECK: under_a_debugger.c:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}} [belay:leak]
  block = NULL;
  REQUIRE_LOST(1);
  stage = 2;
  pthread_join(thread, NULL);
  // CHECK: exited with code 027
}
