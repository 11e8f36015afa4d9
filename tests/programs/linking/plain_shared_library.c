// A plain library's heap blocks have bounds in checked code, and its own data raises no alarm.
// RUN: gcc -O2 -shared -fPIC %S/../Inputs/library.c -o %t.so
// RUN: belay-cc -O2 %s %t.so -o %t && %exits 23 %t 2>&1 | FileCheck %s %no_other_finding
// RUN: belay-cc -O2 -DMENDED %s %t.so -o %t && %t 2>&1 | diff /dev/null -
#include "../Inputs/twin.h"

extern char library_table[];
char *library_block(void), *library_thread_local(void);

int main(void) {
  char* block = library_block();
  use(library_table[opaque(7)] + library_thread_local()[7]);
  // CHECK: plain_shared_library.c:[[@LINE+1]]:{{.*}} error: {{.*}} [belay:out-of-bounds]
  use(block[7 + FAULT]);
  free(block);
}
