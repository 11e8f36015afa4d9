// flags: -pthread
// status: 23
// Another thread's locals start unset, and the state of a block is the same for every thread.
#include <pthread.h>

#include "../Inputs/unset.h"

static void* work(void* argument) {
  int own[4] MEND(= {0}), *from_main = argument;
  if (own[opaque(1)]) taken();  // expect: uninitialized
  if (from_main[9]) taken();    // expect: uninitialized
  from_main[0] = 1;
  return FRESH(32);
}

int main(void) {
  int lent[16] MEND(= {0});
  pthread_t thread;
  void* result;
  REQUIRE(pthread_create(&thread, NULL, work, lent) == 0 && pthread_join(thread, &result) == 0 && lent[0] == 1);
  if (((long*)result)[2]) taken();  // expect: uninitialized
  free(result);
}
