// flags: -pthread
// Threads move the only pointers between globals, the heap, stacks and each other, and rebuild structures, while
// another scans. A scan that did not see one moment would miss a block.
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "../Inputs/leaks.h"

struct node {
  struct node* next;
};

static atomic_int stop;
static char* volatile global;
static _Atomic(char*) mailbox;

static void move(char* volatile* to, char* volatile* from) {
  char* block = *from;
  *from = NULL;
  *to = block;
}

static void* shuttle(void* unused) {
  char* volatile* heap = calloc(1, sizeof *heap);
  char* volatile* mapped = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char* volatile local = fresh();
  while (!stop) move(&global, &local), move(heap, &global), move(mapped, heap), move(&local, mapped);
  finish(local);
  free((void*)heap);
  return NULL;
}

static void* trade(void* unused) {
  char* mine = fresh();
  while (!stop) {
    mine = atomic_exchange(&mailbox, mine);
    finish(mine);
    mine = fresh();
  }
  finish(mine);
  return NULL;
}

static void* rebuild(void* unused) {
  struct node* list = NULL;
  char** array = malloc(sizeof *array);
  *array = fresh();
  for (int i = 0; i < 100; i++) {
    struct node* node = malloc(sizeof *node);
    node->next = list;
    list = node;
  }
  for (long round = 0; !stop; round++) {
    struct node* reversed = NULL;
    for (struct node* next; list; list = next) next = list->next, list->next = reversed, reversed = list;
    list = reversed;
    array = realloc(array, 8 << round % 18);
  }
  for (struct node* next; list; list = next) next = list->next, free(list);
  finish(*array);
  free(array);
  return NULL;
}

int main(void) {
  void* (*const movers[])(void*) = {shuttle, trade, trade, rebuild};
  pthread_t threads[4];
  mailbox = fresh();
  for (int i = 0; i < 4; i++) REQUIRE(pthread_create(&threads[i], NULL, movers[i], NULL) == 0);
  for (const time_t end = time(NULL) + 2; time(NULL) < end;) SCAN();
  idle();
  stop = 1;
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}
