// Accesses that would be faulty if they ran, in loops and branches whose checks a compiler may move.
#include "../Inputs/twin.h"

NOINLINE static long find(const int* values, long limit, int wanted) {
  for (long i = 0; i < limit; i++) {
    if (values[i] == wanted) return i;
  }
  return -1;
}

NOINLINE static int sum_some(const int* values, long limit, long valid) {
  int sum = 0;
  for (long i = 0; i < limit; i++) sum += i < valid ? values[i] : 0;
  return sum;
}

NOINLINE static int repeat(const int* value, long times) {
  int sum = 0;
  while (times-- > 0) sum += *value;
  return sum;
}

NOINLINE static int optional_tail(const int* message) { return message[0] > 1 ? message[0] + message[7] : message[0]; }

NOINLINE static void exit_midway(const int* values, long limit) {
  for (long i = 0; i < limit; i++) {
    if (values[i] == 3) exit(0);
  }
}

int main(void) {
  int values[3] = {1, 2, 3}, *freed = malloc(4);
  free(freed);
  REQUIRE(find(hidden(values), opaque(1000), 3) == 2);
  REQUIRE(sum_some(hidden(values), opaque(1000), opaque(3)) == 6);
  REQUIRE(repeat(hidden(NULL), opaque(0)) == 0 && repeat(hidden(freed), opaque(0)) == 0);
  REQUIRE(optional_tail(hidden(values)) == 1);
  __builtin_prefetch(values + 1000);
  exit_midway(hidden(values), opaque(1000));
  return 1;
}
