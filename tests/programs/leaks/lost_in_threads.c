// flags: -pthread
// status: 23
// Threads lose blocks, their own and each other's. The stack of a thread that has ended holds nothing.
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "../Inputs/leaks.h"

static char* mailbox;
static sem_t started, lost;

static void* loses_a_local(void* unused) {
  char* block = fresh();
  MEND(free(block));
  return NULL;  // expect: leak
}

static void* empties_the_mailbox(void* unused) {
  MEND(free(mailbox));
  mailbox = NULL;  // expect: leak
  return NULL;
}

static void* forgets_its_argument(void* block) {
  sem_wait(&started);
  MEND(free(block));
  return NULL;  // expect: leak
}

static void* returns_a_block(void* unused) { return fresh(); }

static void* loses_and_blocks(void* unused) {
  char* block = fresh();
  MEND(free(block));
  block = NULL;  // expect: leak
  sem_post(&lost);
  for (;;) pause();
}

static pthread_t start(void* (*function)(void*), void* argument) {
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, function, argument) == 0);
  return thread;
}

int main(void) {
  sem_init(&lost, 0, 0);
  sem_init(&started, 0, 0);
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) threads[i] = start(loses_a_local, NULL);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);

  mailbox = fresh();
  pthread_join(start(empties_the_mailbox, NULL), NULL);

  threads[0] = start(forgets_its_argument, fresh());
  sem_post(&started);
  pthread_join(threads[0], NULL);

  void* result;
  pthread_join(start(returns_a_block, NULL), &result);
  MEND(free(result));
  result = NULL;  // expect: leak

  start(loses_and_blocks, NULL);
  sem_wait(&lost);
}
