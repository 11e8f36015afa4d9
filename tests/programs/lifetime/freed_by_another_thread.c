// flags: -pthread
// One thread releases a block that the other still uses.
#include <pthread.h>
#include <stdlib.h>

#include "../Inputs/twin.h"

static void* release(void* block) {
  free(block);
  return NULL;
}

int main(void) {
  int* shared = calloc(4, sizeof *shared);
  pthread_t thread;
  shared[0] = 1;
  pthread_create(&thread, NULL, release, PICK(shared, NULL));
  pthread_join(thread, NULL);
  shared[0] = 2;  // expect: use-after-free
  if (!FAULT) free(shared);
  return 0;
}
