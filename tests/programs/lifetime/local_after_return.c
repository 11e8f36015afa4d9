// A local's address outlives its call, and a later frame has taken its place.
#include "../Inputs/twin.h"

static int* remembered;

__attribute__((noinline)) static void remember(void) {
  PICK(auto, static) int level[4] = {1, 2, 3, 4};
  remembered = level;
}

__attribute__((noinline)) static int recall(const int* other) {
  return remembered[1] + other[0];  // expect: use-after-scope
}

__attribute__((noinline)) static int later(void) {
  int other[64] = {0};
  return recall(other);
}

int main(void) {
  remember();
  volatile int sum = later();
  (void)sum;
  return 0;
}
