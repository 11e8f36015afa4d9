// flags: -pthread
// A thread's own locals and thread-locals have bounds too.
#include <pthread.h>

#include "../Inputs/twin.h"

static _Thread_local char per_thread[10];

static void* work(void* unused) {
  char local[10] = {0};
  use(((char*)hidden(local))[9 + FAULT]);       // expect: out-of-bounds
  use(((char*)hidden(per_thread))[9 + FAULT]);  // expect: out-of-bounds
  return unused;
}

int main(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) REQUIRE(pthread_create(&threads[i], NULL, work, NULL) == 0);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}
