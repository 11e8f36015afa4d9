// flags: -pthread
// Wherever the only stale pointer is kept, its block is not confused with any of the millions that follow.
#include <pthread.h>
#include <sys/mman.h>

#include "../Inputs/twin.h"

enum { SIZE = 48, LIVE = 4096 };

static char *in_global, *live[LIVE];
static _Thread_local char* in_thread_local;
static pthread_barrier_t barrier;

NOINLINE static void make_stale(char** holder, long offset) {
  char* block = calloc(SIZE, 1);
  *holder = block + offset;
  if (FAULT) free(block);
}

static void* hold_on_another_stack(void* unused) {
  char* held;
  make_stale(&held, 0);
  pthread_barrier_wait(&barrier);
  pthread_barrier_wait(&barrier);
  use(*held);  // expect: use-after-free
  if (!FAULT) free(held);
  return unused;
}

int main(void) {
  char **in_heap = malloc(sizeof *in_heap), *at_end, *biased;
  char** in_mapping = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  pthread_t thread;
  pthread_barrier_init(&barrier, NULL, 2);
  REQUIRE(pthread_create(&thread, NULL, hold_on_another_stack, NULL) == 0);
  make_stale(&in_global, 0);
  make_stale(&in_thread_local, 0);
  make_stale(in_heap, 0);
  make_stale(in_mapping, 0);
  make_stale(&at_end, SIZE);
  make_stale(&biased, -1000);
  pthread_barrier_wait(&barrier);
  for (long i = 0; i < 3000000; i++) {
    free(live[i % LIVE]);
    live[i % LIVE] = calloc(SIZE, 1);
  }
  pthread_barrier_wait(&barrier);
  pthread_join(thread, NULL);
  use(*in_global);        // expect: use-after-free
  use(*in_thread_local);  // expect: use-after-free
  use(**in_heap);         // expect: use-after-free
  use(**in_mapping);      // expect: use-after-free
  use(at_end[-1]);        // expect: use-after-free
  use(biased[1000]);      // expect: use-after-free

  char* blocks[] = {in_global, in_thread_local, *in_heap, *in_mapping, at_end - SIZE, biased + 1000};
  for (int i = 0; i < 6 && !FAULT; i++) free(blocks[i]);
  for (int i = 0; i < LIVE; i++) free(live[i]);
  free(in_heap);
}
