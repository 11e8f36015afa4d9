// An index that lands in a live block of another storage class.
#include "../Inputs/twin.h"

static char global[16];
static _Thread_local char per_thread[16];

NOINLINE static long reach(const char* from, const char* to) { return FAULT * gap(from, to); }

int main(void) {
  char *heap = calloc(16, 1), local[16] = {0};
  use(heap[reach(heap, local)]);             // expect: out-of-bounds
  use(heap[reach(heap, global)]);            // expect: out-of-bounds
  use(local[reach(local, heap)]);            // expect: out-of-bounds
  use(global[reach(global, local)]);         // expect: out-of-bounds
  use(per_thread[reach(per_thread, heap)]);  // expect: out-of-bounds
  free(heap);
}
