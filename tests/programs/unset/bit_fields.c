// runs: apart
// A bit-field stays unset while its neighbours in the same byte are written, and after copies.
#include "../Inputs/unset.h"

struct flags {
  unsigned open : 1, dirty : 1, mode : 3;
  int across : 9;
  unsigned long wide : 40, last : 1;
};

NOINLINE static struct flags relay(struct flags flags) { return flags; }

int main(void) {
  struct flags local MEND(= {0}), *heap = FRESH(sizeof *heap), copied, zeroed = {0};
  local.open = heap->open = 1;
  local.mode = heap->mode = 5;
  local.wide = heap->wide = 99;
  heap->across += 1;
  zeroed.mode = local.across;
  memcpy(&copied, heap, sizeof copied);
  const struct flags assigned = *heap, passed = relay(local);
  REQUIRE(local.open && heap->mode == 5 && copied.wide == 99 && assigned.open && passed.mode == 5 && !zeroed.dirty);

  if (CHOSEN && local.dirty) taken();       // expect: uninitialized
  if (CHOSEN && local.across < 0) taken();  // expect: uninitialized
  if (CHOSEN && local.last) taken();        // expect: uninitialized
  if (CHOSEN && heap->dirty) taken();       // expect: uninitialized
  if (CHOSEN && heap->across) taken();      // expect: uninitialized
  if (CHOSEN) use(heap->last);              // expect: uninitialized
  if (CHOSEN && copied.dirty) taken();      // expect: uninitialized
  if (CHOSEN && assigned.dirty) taken();    // expect: uninitialized
  if (CHOSEN && passed.dirty) taken();      // expect: uninitialized
  if (CHOSEN && zeroed.mode) taken();       // expect: uninitialized
  free(heap);
}
