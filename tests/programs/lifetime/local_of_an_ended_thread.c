// flags: -pthread
// A thread returns the address of its own local.
#include <pthread.h>

#include "../Inputs/twin.h"

static void* work(void* unused) {
  PICK(auto, static) int result = 42;
  return hidden(&result);
}

int main(void) {
  pthread_t thread;
  void* result;
  REQUIRE(pthread_create(&thread, NULL, work, NULL) == 0 && pthread_join(thread, &result) == 0);
  use(*(int*)result);  // expect: use-after-scope
}
