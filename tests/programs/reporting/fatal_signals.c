// A fatal signal is reported once, with a stack, and still ends the program.
// RUN: for level in -O0 -O2; do \
// RUN:   belay-cc $level %s -o %t || exit 1; \
// RUN:   %exits SIGFPE %t divide 2>&1 | FileCheck %s --check-prefixes=DIVIDE,STACK || exit 1; \
// RUN:   %exits SIGABRT %t abort 2>&1 | FileCheck %s --check-prefixes=ABORT,STACK || exit 1; \
// RUN:   %exits SIGILL %t trap 2>&1 | FileCheck %s --check-prefixes=TRAP,STACK || exit 1; \
// RUN: done
// RUN: %t none 2>&1 | diff /dev/null -
#include <string.h>

#include "../Inputs/twin.h"

NOINLINE static void crash(const char* way) {
  // DIVIDE: fatal_signals.c:[[@LINE+1]]:{{.*}} error: {{.*}} [belay:fatal-signal]
  if (!strcmp(way, "divide")) use(opaque(7) / opaque(0));
  // ABORT: fatal_signals.c:[[@LINE+1]]:{{.*}} error: {{.*}} [belay:fatal-signal]
  if (!strcmp(way, "abort")) abort();
  // TRAP: fatal_signals.c:[[@LINE+1]]:{{.*}} error: {{.*}} [belay:fatal-signal]
  if (!strcmp(way, "trap")) __builtin_trap();
}

int main(int argc, char** argv) {
  // STACK: fatal_signals.c:[[@LINE+2]]
  // STACK-NOT: {{^[^ ]+}}: error:
  crash(argv[1]);
  return 0;
}
