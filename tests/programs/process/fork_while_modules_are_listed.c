// Another thread holds the loader's lock at a fork. The child still reports its finding.
// RUN: belay-cc -pthread %s -o %t && BELAY_OPTIONS=watch_leaks=false %t 2>&1 | grep "belay:double-free"
#define _GNU_SOURCE
#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static sem_t holding, forked;

static int hold(struct dl_phdr_info* module, size_t size, void* context) {
  sem_post(&holding);
  sem_wait(&forked);
  return 1;
}

static void* list(void* nothing) {
  dl_iterate_phdr(hold, NULL);
  return NULL;
}

int main(void) {
  sem_init(&holding, 0, 0);
  sem_init(&forked, 0, 0);
  pthread_t thread;
  pthread_create(&thread, NULL, list, NULL);
  sem_wait(&holding);
  if (fork() == 0) {
    alarm(20);
    void* volatile block = malloc(1);
    free(block);
    free(block);
    _exit(0);
  }
  sem_post(&forked);
  int status;
  wait(&status);
  pthread_join(thread, NULL);
  return !WIFEXITED(status) || WEXITSTATUS(status) != 23;
}
