// Neighbouring accesses of which only one is faulty: the finding stands on that one.
#include "../Inputs/twin.h"

struct point {
  int x, y, z;
};

NOINLINE static void set(struct point* point) {
  point->x = 1;
  point->y = 2;
  point->z = 3;  // expect: out-of-bounds
}

NOINLINE static int window(const int* at) {
  int sum = at[0];
  sum += at[-1];  // expect: out-of-bounds
  sum += at[1];
  return sum;
}

NOINLINE static int either(const int* at, long first) {
  if (first) return at[3];
  return at[2 + FAULT];  // expect: out-of-bounds
}

int main(void) {
  struct point* point = malloc(sizeof *point - FAULT);
  int* values = calloc(3, sizeof *values);
  set(hidden(point));
  use(window(hidden(values + !FAULT)));
  use(either(hidden(values), opaque(0)));
  free(point);
  free(values);
}
