// A run whose only fault is disabled is a clean run. A wrong option is named beside the valid ones, before main.
// RUN: belay-cc %s -o %t
// RUN: %exits 23 %t
// RUN: env BELAY_OPTIONS= %exits 23 %t
// RUN: env BELAY_OPTIONS=disable=out-of-bounds %t 2>&1 > /dev/null | diff /dev/null -
// RUN: env BELAY_OPTIONS=hlat=true not %t 2>&1 | FileCheck %s --check-prefix=NAME --implicit-check-not='main ran'
// RUN: env BELAY_OPTIONS=halt=maybe not %t 2>&1 | FileCheck %s --check-prefix=FLAG
// RUN: env BELAY_OPTIONS=exit_code=256 not %t 2>&1 | FileCheck %s --check-prefix=NUMBER
// RUN: env BELAY_OPTIONS=disable=overflow not %t 2>&1 | FileCheck %s --check-prefix=KIND
// RUN: belay-cc -DMENDED %s -o %t && %t 2>&1 > /dev/null | diff /dev/null -

// NAME: hlat{{.*}}halt{{.*}}exit_code{{.*}}disable
// FLAG: maybe{{.*}}true{{.*}}false
// NUMBER: 256{{.*}}255
// KIND: overflow{{.*}}out-of-bounds{{.*}}use-after-free
#include "../Inputs/twin.h"

int main(void) {
  char local[4] = {0};
  puts("main ran");
  use(local[opaque(3 + FAULT)]);
}
