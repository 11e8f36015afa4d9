// flags: -pthread
// Whatever the checker does in the background, a blocking call never fails with EINTR.
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_int stop;

static void* churn(void* unused) {
  while (!stop) {
    void* volatile block = malloc(4000);
    free(block);
  }
  return unused;
}

int main(void) {
  pthread_t thread;
  int interrupted = 0;
  pthread_create(&thread, NULL, churn, NULL);
  for (int i = 0; i < 10; i++) interrupted |= poll(NULL, 0, 100) != 0;
  stop = 1;
  pthread_join(thread, NULL);
  return interrupted;
}
