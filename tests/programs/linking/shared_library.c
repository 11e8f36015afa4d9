// Blocks keep their bounds between a program and a checked shared library, in both directions.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: belay-cc -O2 -shared -fPIC %S/../Inputs/library.c -o libchecked.so
// RUN: for mode in "-fPIE -pie" "-fno-pie -no-pie"; do \
// RUN:   belay-cc -O2 $mode %s -L. -lchecked -Wl,-rpath,%t -o faulty || exit 1; \
// RUN:   %exits 23 ./faulty 2>&1 | FileCheck %s %no_other_finding || exit 1; \
// RUN:   belay-cc -O2 $mode -DMENDED %s -L. -lchecked -Wl,-rpath,%t -o mended || exit 1; \
// RUN:   ./mended 2>&1 | diff /dev/null - || exit 1; \
// RUN: done
#include "../Inputs/twin.h"

char *library_block(void), *library_thread_local(void), library_peek(const char* at);
#ifdef __PIE__
extern char library_table[];
#else
#define library_table library_global()  // named here, it would be copied into the program, without its bounds
char* library_global(void);
#endif

int main(void) {
  char *block = library_block(), local[8] = {0};
  // CHECK: shared_library.c:[[@LINE+1]]:{{.*}} error: {{.*}} [belay:out-of-bounds]
  use(block[7 + FAULT]);
  // CHECK: shared_library.c:[[@LINE+1]]:{{.*}} error: {{.*}} [belay:out-of-bounds]
  use(library_table[opaque(7 + FAULT)]);
  // CHECK: shared_library.c:[[@LINE+1]]:{{.*}} error: {{.*}} [belay:out-of-bounds]
  use(library_thread_local()[7 + FAULT]);
  // CHECK: {{/|^}}library.c:{{.*}} error: {{.*}} [belay:out-of-bounds]
  use(library_peek(local + FAULT * gap(local, block)));
  free(block);
}
