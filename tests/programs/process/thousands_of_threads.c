// flags: -pthread
// Thousands of threads wait at once, each with the only pointer to a block, while leaks are looked for.
#include <belay/belay.h>
#include <pthread.h>

#include "../Inputs/twin.h"

enum { kThreads = 3000 };
static pthread_barrier_t arrived, released;

static void* hold(void* number) {
  long* block = malloc(sizeof *block);
  *block = (long)number;
  pthread_barrier_wait(&arrived);
  pthread_barrier_wait(&released);
  use(block[FAULT && number == NULL]);  // expect: out-of-bounds
  free(block);
  return NULL;
}

int main(void) {
  static pthread_t threads[kThreads];
  pthread_barrier_init(&arrived, NULL, kThreads + 1);
  pthread_barrier_init(&released, NULL, kThreads + 1);
  for (long each = 0; each < kThreads; ++each) REQUIRE(pthread_create(&threads[each], NULL, hold, (void*)each) == 0);
  pthread_barrier_wait(&arrived);
  REQUIRE(belay_check_leaks() == 0);
  pthread_barrier_wait(&released);
  for (long each = 0; each < kThreads; ++each) REQUIRE(pthread_join(threads[each], NULL) == 0);
}
