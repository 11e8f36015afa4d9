// flags: -pthread
// status: 23
// Threads set alternate bytes at once. None loses another's work, and none sets the bytes that all of them skip.
#include <pthread.h>

#include "../Inputs/unset.h"

enum { THREADS = 3, STRIDE = 4, SIZE = 1 << 16, ROUNDS = 40 };

static unsigned char* blocks[ROUNDS];
static pthread_barrier_t start;

static void* work(void* lane) {
  for (int round = 0; round < ROUNDS; round++) {
    pthread_barrier_wait(&start);
    for (long i = (long)lane; i < SIZE; i += STRIDE) blocks[round][i] = i / STRIDE + round;
  }
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  pthread_barrier_init(&start, NULL, THREADS);
  for (int round = 0; round < ROUNDS; round++) blocks[round] = FRESH(SIZE);
  for (long lane = 0; lane < THREADS; lane++) REQUIRE(pthread_create(&threads[lane], NULL, work, (void*)lane) == 0);
  for (int lane = 0; lane < THREADS; lane++) pthread_join(threads[lane], NULL);
  for (int round = 0; round < ROUNDS; round++)
    for (int i = 0; i < SIZE; i += STRIDE) test_each(blocks[round] + i, THREADS);
  if (blocks[7][1003]) taken();  // expect: uninitialized
  for (int round = 0; round < ROUNDS; round++) free(blocks[round]);
}
