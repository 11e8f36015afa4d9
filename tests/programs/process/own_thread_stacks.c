// flags: -pthread
// Threads run on the smallest stack that is allowed, and on a heap block that is ordinary memory afterwards.
#include <limits.h>
#include <pthread.h>
#include <string.h>

#include "../Inputs/twin.h"

static void* work(void* result) {
  char local[100];
  memset(hidden(local), 1, sizeof local);
  free(hidden(malloc(10)));
  *(int*)result += local[99];
  return NULL;
}

int main(void) {
  enum { SIZE = 1 << 18 };
  int result = 0;
  char* stack = aligned_alloc(4096, SIZE);
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
  REQUIRE(pthread_create(&thread, &attributes, work, &result) == 0 && pthread_join(thread, NULL) == 0);
  pthread_attr_setstack(&attributes, stack, SIZE);
  REQUIRE(pthread_create(&thread, &attributes, work, &result) == 0 && pthread_join(thread, NULL) == 0);
  pthread_attr_destroy(&attributes);
  for (int i = 0; i < SIZE; i++) *(char*)hidden(stack + i) = 0;
  free(stack);
  REQUIRE(result == 2);
}
