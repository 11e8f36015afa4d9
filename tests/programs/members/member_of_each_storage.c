// A subscript leaves its array member and stays inside the struct, wherever the struct lives.
#include "../Inputs/twin.h"

struct record {
  int before;
  int items[4];
  int after[4];
};

struct record global;
static _Thread_local struct record per_thread;

NOINLINE static int by_value(struct record copy, long index) {
  return copy.items[index];  // expect: out-of-bounds
}

int main(void) {
  static struct record kept;
  struct record local = {0}, *heap = calloc(2, sizeof *heap);
  const long past = opaque(3 + FAULT), before = opaque(-FAULT);
  global.items[past] = 1;      // expect: out-of-bounds
  use(global.items[before]);   // expect: out-of-bounds
  per_thread.items[past] = 1;  // expect: out-of-bounds
  kept.items[past]++;          // expect: out-of-bounds
  local.items[past] = 1;       // expect: out-of-bounds
  local.items[before] = 1;     // expect: out-of-bounds
  heap->items[past] = 1;       // expect: out-of-bounds
  use(heap[1].items[before]);  // expect: out-of-bounds
  use(past[heap->items]);      // expect: out-of-bounds
  use(by_value(local, past));
  free(heap);
}
