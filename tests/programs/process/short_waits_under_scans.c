// flags: -pthread
// More threads than processors, so that one is often sent the runtime's signal twice before it has run.
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

static atomic_int stop, interrupted;

static void* churn(void* unused) {
  while (!stop) {
    void* volatile block = malloc(4000);
    free(block);
  }
  return unused;
}

static void* doze(void* unused) {
  while (!stop) {
    interrupted |= poll(NULL, 0, 1) != 0;
    interrupted |= nanosleep(&(struct timespec){0, 100000}, NULL) != 0;
  }
  return unused;
}

int main(void) {
  pthread_t threads[8];
  for (int i = 0; i < 8; i++) pthread_create(&threads[i], NULL, i < 3 ? churn : doze, NULL);
  interrupted |= poll(NULL, 0, 1000) != 0;
  stop = 1;
  for (int i = 0; i < 8; i++) pthread_join(threads[i], NULL);
  return interrupted;
}
