// The calls of belay.h, from C and C++. In a plain build they do nothing and need no library.
// RUN: for compiler in "belay-cc -O0" "belay-cc -O2" "belay-c++ -x c++ -O2"; do \
// RUN:   $compiler %s -o %t && %exits 23 %t 2>&1 | FileCheck %s %no_other_finding || exit 1; \
// RUN: done
// RUN: for compiler in "gcc -xc -std=c89" "clang-22 -xc -std=c89" "g++ -xc++ -std=c++98" "clang++-22 -xc++"; do \
// RUN:   grep -v '^ *//' %s | $compiler -pedantic -Wall -Wextra -Werror -I %S/../../../include - -o %t || exit 1; \
// RUN:   %t 2>&1 | FileCheck %s --check-prefix=PLAIN --match-full-lines --implicit-check-not='{{.}}' || exit 1; \
// RUN: done
// PLAIN-COUNT-4: lost: 0
#include <belay/belay.h>
#include <stdio.h>
#include <stdlib.h>

static void** list;
static long counters[4];

static void push(void) {
  void** node = (void**)malloc(sizeof *node);
  *node = list;
  list = node;
}

static void check(void) {
  const size_t lost = belay_check_leaks();
  fprintf(stderr, "lost: %lu\n", (unsigned long)lost);
}

// A plain build must not call this parameter unused.
static void ignore(const void* block) { belay_ignore_block(block); }

int main(void) {
  char* text;
  push(), push(), push();
  // CHECK: {{^}}lost: 0
  check();

  // CHECK: header_calls.c:[[@LINE+2]]:{{[0-9]+}}: error: {{.*}} [belay:leak]
  // CHECK: {{^}}lost: 3
  list = NULL;
  check();
  // CHECK-NEXT: {{^}}lost: 0
  check();

  push(), push();
  ignore(list);
  list = NULL;
  // CHECK-NEXT: {{^}}lost: 0
  check();

  // CHECK-DAG: {{[^0-9]123 bytes}}
  // CHECK-DAG: header_calls.c:[[@LINE+1]]:
  text = (char*)calloc(123, 1);
  belay_describe(text + 5);
  // CHECK: counters
  belay_describe(&counters[2]);
  free(text);
  belay_check_leaks();
  return 0;
}
