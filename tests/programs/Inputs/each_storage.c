// One fault for each storage class, for the tests of ways to link.
#include "twin.h"

static char global[8];
static _Thread_local char per_thread[8];

void misuse_each_storage(void) {
  char local[8] = {0}, *heap = calloc(8, 1);
  use(((char*)hidden(local))[7 + FAULT]);       // expect: out-of-bounds
  use(((char*)hidden(global))[7 + FAULT]);      // expect: out-of-bounds
  use(((char*)hidden(per_thread))[7 + FAULT]);  // expect: out-of-bounds
  use(((char*)hidden(heap))[7 + FAULT]);        // expect: out-of-bounds
  free(heap);
  free(PICK(heap, NULL));  // expect: double-free
}
