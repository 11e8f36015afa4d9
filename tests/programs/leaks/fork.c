// status: 23
// A child reports the blocks that it allocates and loses, and none of its parent's.
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../Inputs/leaks.h"

static char* cache;
static sem_t holding, done;

static int status_of(void (*child)(void)) {
  int status;
  if (fork() == 0) child(), exit(0);
  REQUIRE(wait(&status) > 0 && WIFEXITED(status));
  return WEXITSTATUS(status);
}

static void scans(void) { SCAN(); }

static void drops_an_inherited_block(void) {
  cache = NULL;
  SCAN();
}

static void loses_its_own(void) {
  char* block = fresh();
  MEND(free(block));
}  // expect: leak

static void loses_its_own_and_idles(void) {
  cache = fresh();
  MEND(free(cache));
  cache = NULL;  // expect: leak
  if (FAULT) sleep(2), kill(getpid(), SIGKILL);
}

// The child has no copy of this thread.
static void* hold(void* unused) {
  char* block = fresh();
  sem_post(&holding);
  sem_wait(&done);
  finish(block);
  return NULL;
}

int main(void) {
  cache = fresh();
  REQUIRE(status_of(drops_an_inherited_block) == 0);
  REQUIRE(status_of(loses_its_own) == PICK(23, 0));

  MEND(free(cache));
  cache = NULL;  // expect: leak
  REQUIRE(status_of(scans) == 0);

  pthread_t thread;
  sem_init(&holding, 0, 0);
  sem_init(&done, 0, 0);
  pthread_create(&thread, NULL, hold, NULL);
  sem_wait(&holding);
  REQUIRE(status_of(scans) == 0);
  if (fork() == 0) loses_its_own_and_idles(), _exit(0);
  REQUIRE(wait(NULL) > 0);
  sem_post(&done);
  pthread_join(thread, NULL);
}
