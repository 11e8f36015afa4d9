// flags: -pthread
// Detached threads are still blocked, spinning or allocating at exit, and one of them is the one that calls it.
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "../Inputs/leaks.h"

enum { WAYS = 3 };

static atomic_int holding;
static _Thread_local char* per_thread;

static void* hold(void* argument) {
  const long way = (long)argument;
  sigset_t all;
  sigfillset(&all);
  if (way >= WAYS) pthread_sigmask(SIG_BLOCK, &all, NULL);
  char* never_used_again = fresh();
  per_thread = fresh();
  for (holding++;;) {
    if (way % WAYS == 0) REQUIRE(pause() == 0);
    if (way % WAYS == 1) finish(hidden(fresh()));
  }
}

static void* end_the_program(void* unused) {
  while (holding < 2 * WAYS) usleep(1000);
  exit(0);
}

int main(void) {
  char* in_main = fresh();
  pthread_t thread;
  for (long way = 0; way < 2 * WAYS; way++) {
    REQUIRE(pthread_create(&thread, NULL, hold, (void*)way) == 0);
    pthread_detach(thread);
  }
  REQUIRE(pthread_create(&thread, NULL, end_the_program, NULL) == 0);
  pthread_join(thread, NULL);
}
