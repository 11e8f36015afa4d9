// flags: -pthread
// Each thread holds a block only in a local while it waits or spins, first with signals open and then with all of
// them blocked. Scans go on meanwhile, and no call fails with EINTR or returns early.
#define _GNU_SOURCE
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../Inputs/leaks.h"

static atomic_int holding, released, block_signals;
static int ends[2];  // closing the second wakes every reader of the first
static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER, mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static sem_t semaphore;

static void in_read(void) { REQUIRE(read(ends[0], &(char){0}, 1) == 0); }
static void in_recv(void) { REQUIRE(recv(ends[0], &(char){0}, 1, 0) == 0); }
static void in_poll(void) { REQUIRE(poll(&(struct pollfd){ends[0], POLLIN}, 1, -1) == 1); }
static void in_ppoll(void) { REQUIRE(ppoll(&(struct pollfd){ends[0], POLLIN}, 1, NULL, NULL) == 1); }
static void in_syscall(void) { REQUIRE(syscall(SYS_ppoll, &(struct pollfd){ends[0], POLLIN}, 1, NULL, NULL, 0) == 1); }
static void in_nanosleep(void) { REQUIRE(nanosleep(&(struct timespec){1, 0}, NULL) == 0); }
static void in_usleep(void) { REQUIRE(usleep(900 * 1000) == 0); }
static void in_sem_wait(void) { REQUIRE(sem_wait(&semaphore) == 0); }
static void in_mutex(void) { REQUIRE(pthread_mutex_lock(&gate) == 0 && pthread_mutex_unlock(&gate) == 0); }

static void in_select(void) {
  fd_set set;
  FD_ZERO(&set);
  FD_SET(ends[0], &set);
  REQUIRE(select(ends[0] + 1, &set, NULL, NULL, NULL) == 1);
}

static void in_epoll_wait(void) {
  struct epoll_event event = {.events = EPOLLIN};
  const int poller = epoll_create1(0);
  REQUIRE(epoll_ctl(poller, EPOLL_CTL_ADD, ends[0], &event) == 0 && epoll_wait(poller, &event, 1, -1) == 1);
}

static void in_stdio(void) {
  FILE* stream = fdopen(dup(ends[0]), "r");
  REQUIRE(fgetc(stream) == EOF && !ferror(stream));
  fclose(stream);
}

static void in_condition(void) {
  pthread_mutex_lock(&mutex);
  while (!released) REQUIRE(pthread_cond_wait(&condition, &mutex) == 0);
  pthread_mutex_unlock(&mutex);
}

static void spinning(void) {
  while (!released) continue;
}

static void (*const waits[])(void) = {in_read,       in_recv,   in_poll,      in_ppoll, in_syscall,
                                      in_nanosleep,  in_usleep, in_sem_wait,  in_mutex, in_select,
                                      in_epoll_wait, in_stdio,  in_condition, spinning};
enum { COUNT = sizeof waits / sizeof *waits };

static void* hold(void* index) {
  sigset_t all;
  sigfillset(&all);
  if (block_signals) pthread_sigmask(SIG_BLOCK, &all, NULL);
  char* block = fresh();
  holding++;
  waits[(long)index]();
  finish(block);
  return NULL;
}

static void scan_while_all_wait(void) {
  pthread_t threads[COUNT];
  holding = released = 0;
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  // With a timeout, even a restarting signal makes recv fail.
  REQUIRE(setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){100, 0}, sizeof(struct timeval)) == 0);
  pthread_mutex_lock(&gate);
  for (long i = 0; i < COUNT; i++) REQUIRE(pthread_create(&threads[i], NULL, hold, (void*)i) == 0);
  do SCAN();
  while (holding < COUNT);
  idle();
  for (int i = 0; i < 3; i++) SCAN();

  pthread_mutex_lock(&mutex);
  released = 1;
  pthread_cond_broadcast(&condition);
  pthread_mutex_unlock(&mutex);
  pthread_mutex_unlock(&gate);
  sem_post(&semaphore);
  close(ends[1]);
  SCAN();
  for (int i = 0; i < COUNT; i++) pthread_join(threads[i], NULL);
}

int main(void) {
  sem_init(&semaphore, 0, 0);
  scan_while_all_wait();
  block_signals = 1;
  scan_while_all_wait();
}
