// flags: -pthread
// plain: Inputs/plain_calls.c
// Thousands of threads reuse stacks and thread-locals, after returning, exiting from deep frames or being cancelled.
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "../Inputs/frames.h"

static _Thread_local char per_thread[24];
static pthread_key_t key;

NOINLINE static void descend(int depth, long way) {
  char small[5];
  hidden(small);
  if (depth > 0) descend(depth - 1, way);
  if (way == 1) pthread_exit(NULL);
  while (way == 2) pause();
}

static void release(void* block) {
  ((char*)hidden(per_thread))[23] = 2;
  free(block);
}

static void* work(void* number) {
  if ((long)number % 50 == 0) require_clean_stack();
  REQUIRE(per_thread[23] == 0);
  memset(hidden(per_thread), 1, sizeof per_thread);
  pthread_setspecific(key, malloc(40));
  descend(10, (long)number % 3);
  return NULL;
}

int main(void) {
  pthread_key_create(&key, release);
  for (long first = 0; first < 2100; first += 3) {
    pthread_t threads[3];
    for (long i = 0; i < 3; i++) REQUIRE(pthread_create(&threads[i], NULL, work, (void*)(first + i)) == 0);
    pthread_cancel(threads[2]);
    for (long i = 0; i < 3; i++) pthread_join(threads[i], NULL);
  }
}
