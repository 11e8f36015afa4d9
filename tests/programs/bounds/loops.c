// Loops that a compiler would vectorise, turn into library calls or check once.
#include "../Inputs/twin.h"

NOINLINE static void clear(int* values, long count) {
  for (long i = 0; i < count; i++) values[i] = 0;  // expect: out-of-bounds
}

NOINLINE static int sum_down(const int* values, long from, long to) {
  int sum = 0;
  for (long i = from; i >= to; i--) sum += values[i];  // expect: out-of-bounds
  return sum;
}

NOINLINE static int sum_strided(const int* cursor, long count, long stride) {
  int sum = 0;
  for (; count > 0; count--, cursor += stride) sum += *cursor;  // expect: out-of-bounds
  return sum;
}

NOINLINE static void release_midway(int* values, long count, long when) {
  for (long i = 0; i < count; i++) {
    use(values[i]);  // expect: use-after-free
    if (i == when) free(values);
  }
}

int main(void) {
  int* values = calloc(1001, sizeof *values);
  clear(values, opaque(1001 + FAULT));
  use(sum_down(values, 1000, opaque(-FAULT)));
  use(sum_strided(values, opaque(143 + FAULT), opaque(7)));
  release_midway(values, opaque(1001), opaque(1000 - FAULT));
}
