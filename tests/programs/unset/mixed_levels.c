// An object built at the fast level reports no unset value, and what it writes is set for one built at full.
// RUN: belay-cc -O2 --belay-checks=fast -c %S/../Inputs/writers.c -o %t.o
// RUN: belay-cc -O0 %s %t.o -o %t && %exits 23 %t 2>&1 | FileCheck %s %no_other_finding
// RUN: belay-cc -O2 %s %t.o -o %t && %exits 23 %t 2>&1 | FileCheck %s %no_other_finding
// RUN: belay-cc -O2 -DMENDED %s %t.o -o %t && %t 2>&1 | diff /dev/null -
// RUN: belay-cc -O2 --belay-checks=fast %s %t.o -o %t && %t 2>&1 | diff /dev/null -
// RUN: belay-cc -O2 -c %S/../Inputs/writers.c -o %t.full.o
// RUN: belay-cc -O2 --belay-checks=fast -DMENDED %s %t.full.o -o %t && %t 2>&1 | diff /dev/null -
#include "../Inputs/unset.h"
#include "../Inputs/writers.h"

static void test_lent(const unsigned char* bytes, int length) { test_each(bytes, length); }

int main(void) {
  for (int value = 0; value < 256; value++) {
    unsigned char local, *heap = malloc(1), *theirs = allocate_filled(value, 9);
    set_byte(&local, value), set_byte(heap, value);
    REQUIRE(local == value && *heap == value && theirs[8] == value && (make_point(value).y & 0xff) == value);
    lend_bytes(test_lent, value);
    free(heap), free(theirs);
  }

  int tested_there MEND(= 0);
  is_seven(&tested_there);

  unsigned char* block = FRESH(64);
  set_byte(block, 1);
  // CHECK: mixed_levels.c:[[@LINE+1]]:{{.*}} error: {{.*}} [belay:uninitialized]
  if (block[40]) taken();
  free(block);
}
