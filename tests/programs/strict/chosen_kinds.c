// RUN: belay-cc "%s" -o "%t" && "%t"
// RUN: belay-cc --belay-enable=arithmetic "%s" -o "%t" && %exits 23 "%t" 2>&1 | FileCheck "%s" --check-prefix=SUM
// RUN: belay-cc --belay-checks=fast --belay-enable=stray-pointer "%s" -o "%t"
// RUN: %exits 23 "%t" 2>&1 | FileCheck "%s" --check-prefix=STRAY
// RUN: belay-cc --belay-checks=strict --belay-disable=arithmetic "%s" -o "%t"
// RUN: %exits 23 "%t" 2>&1 | FileCheck "%s" --check-prefix=STRAY
// SUM: belay: 1 finding: 1 arithmetic
// STRAY: belay: 1 finding: 1 stray-pointer

// Nothing of Clang's sanitizer is left, unless the user has asked for it.
// RUN: belay-cc --belay-checks=strict -c "%s" -o "%t.o" && llvm-nm "%t.o" | not grep ubsan
// RUN: belay-cc --belay-checks=strict -fsanitize=undefined "%s" -o "%t"
// RUN: %exits 23 "%t" 2>&1 | FileCheck "%s" --check-prefix=OWN
// OWN: runtime error: signed integer overflow
// OWN: belay: 1 finding: 1 stray-pointer
#include <limits.h>

char* volatile kept;

int main(int argc, char** argv) {
  char buffer[4];
  volatile int sum = INT_MAX;
  sum += argc;
  kept = buffer + 4 + argc;
}
