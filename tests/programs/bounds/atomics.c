// Each atomic operation is an access.
#include <stdatomic.h>

#include "../Inputs/twin.h"

int main(void) {
  atomic_int* counters = calloc(3, sizeof *counters);
  atomic_int* last = counters + opaque(2 + FAULT);
  int expected = 0;
  atomic_store(last, 1);                               // expect: out-of-bounds
  use(atomic_load(last));                              // expect: out-of-bounds
  atomic_fetch_add(last, 1);                           // expect: out-of-bounds
  atomic_exchange(last, 1);                            // expect: out-of-bounds
  atomic_compare_exchange_strong(last, &expected, 1);  // expect: out-of-bounds
  __sync_fetch_and_or((int*)last, 1);                  // expect: out-of-bounds
  ++*last;                                             // expect: out-of-bounds
  free(counters);
}
