// A run with findings ends with a summary, and turns only a status of 0 into 23, however it exits.
// RUN: belay-cc %s -o %t
// RUN: for way in return exit _exit _Exit quick_exit; do \
// RUN:   %exits 23 %t $way 0 2>&1 | FileCheck %s || exit 1; \
// RUN:   %exits 7 %t $way 7 2>&1 | FileCheck %s || exit 1; \
// RUN: done
// RUN: %exits 23 %t exit 256 2>&1 | FileCheck %s
// RUN: %exits 23 %t pthread_exit 0 2>&1 | FileCheck %s
// RUN: env BELAY_OPTIONS=exit_code=99 %exits 99 %t return 0 2>&1 | FileCheck %s
// RUN: env BELAY_OPTIONS=exit_code=99 %exits 7 %t return 7 2>&1 | FileCheck %s
// RUN: env BELAY_OPTIONS=exit_code=0 %t return 0 2>&1 | FileCheck %s
// RUN: belay-cc -DMENDED %s -o %t
// RUN: env BELAY_OPTIONS=exit_code=99 %t _exit 0 2>&1 | diff /dev/null -
// RUN: %exits 7 %t exit 7 2>&1 | diff /dev/null -

// CHECK: error: {{.*}} [belay:out-of-bounds]
// CHECK: {{^}}the program ends
// CHECK: {{[a-z]+}}
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "../Inputs/twin.h"

int main(int argc, char** argv) {
  char local[4] = {0};
  use(local[opaque(3 + FAULT)]);
  if (FAULT) fputs("the program ends\n", stderr);
  const int status = atoi(argv[2]);
  if (!strcmp(argv[1], "exit")) exit(status);
  if (!strcmp(argv[1], "_exit")) _exit(status);
  if (!strcmp(argv[1], "_Exit")) _Exit(status);
  if (!strcmp(argv[1], "quick_exit")) quick_exit(status);
  if (!strcmp(argv[1], "pthread_exit")) pthread_exit(NULL);
  return status;
}
