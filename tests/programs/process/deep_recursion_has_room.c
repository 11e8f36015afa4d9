// flags: -pthread
// A recursion that fits a plain build's stack fits here, though checked frames are larger.
#include <pthread.h>

#include "../Inputs/twin.h"

NOINLINE static void touch(int* number) { ++*number; }

NOINLINE static int descend(int depth) {
  int first = 0, second = 0, third = 0;
  touch(&first);
  touch(&second);
  const int below = depth == 0 ? 0 : descend(depth - 1);
  touch(&third);
  return below + first + second - third;
}

static void* run(void* unused) {
  REQUIRE(descend(100000) == 100001);
  return unused;
}

int main(void) {
  pthread_t thread;
  run(NULL);
  REQUIRE(pthread_create(&thread, NULL, run, NULL) == 0 && pthread_join(thread, NULL) == 0);
}
