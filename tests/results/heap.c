// RUN: rm -rf %t.d && belay-cc -O1 %s -o %t.bin && mkdir %t.d && cd %t.d && mkfifo in out
// RUN: BELAY_OPTIONS=results=r %t.bin < in > out & exec 3> in && read -r line < out
// RUN: belay heap r | FileCheck %s -DSTATE="still running"
// RUN: exec 3>&- && wait $! && rm %t.bin
// RUN: belay heap r | FileCheck %s -DSTATE=ended
// RUN: belay heap r --format json | python3 -c "if 1: \
// RUN:   import json, sys; heap, = json.load(sys.stdin)['heaps']; \
// RUN:   assert 0 <= heap['peak_bytes'] - (8 << 20) - 100 * 10000 < 2000 and max(heap['levels']) == heap['peak_bytes']; \
// RUN:   assert heap['sizes'][14] == 100 and heap['sizes'][23] == 1"
// RUN: %exits 2 belay heap r --pid 1 2>&1 | grep "no profile of a heap for process 1"

// CHECK: (pid {{.*}}), [[STATE]]
// CHECK: Peak 9.0 MiB
// CHECK: [main 9.0 MiB
// CHECK: [spike 8.0 MiB {{.*}}][remember
// CHECK: up to 16.0 KiB 100 #
// CHECK: Sites that keep growing
// CHECK-NEXT: grew by {{.*}}; holds 976.6 KiB in 100 blocks
// CHECK-NEXT: remember at {{.*}}heap.c:[[@LINE+7]]
// CHECK-NOT: grew by

#include <stdlib.h>
#include <unistd.h>

void* volatile cache[100];
__attribute__((noinline)) void remember(int index) { cache[index] = malloc(10000); }

__attribute__((noinline)) void spike(void) {
  void* volatile block = malloc(8 << 20);
  free(block);
}

int main(void) {
  for (int index = 0; index < 100; ++index) {
    remember(index);
    usleep(50000);  // so that the wait at the end is a small part of the run
  }
  spike();
  char byte;
  return write(1, "ready\n", 6) != 6 || read(0, &byte, 1) != 0;
}
