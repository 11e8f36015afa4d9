// runs: apart
// Assignments and arithmetic are silent, and their results are unset wherever they are stored.
#include "../Inputs/unset.h"

static int global;
static _Thread_local int per_thread;

int main(void) {
  int source MEND(= 0), sum MEND(= 0), counter MEND(= 0), *heap = calloc(2, sizeof *heap), was_set = 1;
  const int copy = source, second_copy = copy, scaled = source * 3 + 1, compared = source > 4;
  const int chosen = opaque(1) ? source : 0, not_chosen = opaque(0) ? source : 0;
  const long widened = source;
  const char narrowed = source;
  const double converted = source / 2.0;
  for (int i = 0; i < 4; i++) sum += i;
  counter++;
  was_set = global = per_thread = heap[0] = source;
  heap[1] = source + 12345;
  REQUIRE(not_chosen == 0);

  if (CHOSEN && second_copy) taken();    // expect: uninitialized
  if (CHOSEN && scaled > 9) taken();     // expect: uninitialized
  if (CHOSEN && compared) taken();       // expect: uninitialized
  if (CHOSEN && chosen) taken();         // expect: uninitialized
  if (CHOSEN && widened) taken();        // expect: uninitialized
  if (CHOSEN && narrowed) taken();       // expect: uninitialized
  if (CHOSEN && converted > 1) taken();  // expect: uninitialized
  if (CHOSEN) use(sum);                  // expect: uninitialized
  if (CHOSEN) use(counter);              // expect: uninitialized
  if (CHOSEN && was_set) taken();        // expect: uninitialized
  if (CHOSEN && global) taken();         // expect: uninitialized
  if (CHOSEN && per_thread) taken();     // expect: uninitialized
  if (CHOSEN && heap[0]) taken();        // expect: uninitialized
  if (CHOSEN && heap[1]) taken();        // expect: uninitialized
  free(heap);
}
