// flags: -pthread
// status: SIGSEGV
// Every thread can report the end of its stack.
#include <pthread.h>

#include "../Inputs/twin.h"

NOINLINE static long down(volatile long n) { return n ? down(n - 1) + n : 0; }  // expect: fatal-signal

static void* work(void* unused) { return (void*)down(PICK(-1, 100)); }

int main(void) {
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, work, NULL) == 0 && pthread_join(thread, NULL) == 0);
}
