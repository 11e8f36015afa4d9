// flags: -D_GNU_SOURCE
// What glibc allows is silent, and unset locks, signal sets and outputs of failed calls are not.
#include <netdb.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>

#include "../programs/Inputs/twin.h"

static void allowed(void) {
  const struct tm date = {0};
  REQUIRE(strftime(hidden(NULL), 99, "%Y", &date) == 4);
  REQUIRE(recv(-1, hidden(NULL), 99, MSG_TRUNC) == -1);
  char request[64];
  strcpy(request, "GET\r\n");
  REQUIRE(memmem(request, sizeof request, "\r\n", 2) == request + 3);
}

int main(void) {
  allowed();

  pthread_mutex_t lock;
  if (!FAULT) pthread_mutex_init(&lock, NULL);
  use(pthread_mutex_trylock(&lock));  // expect: uninitialized

  sigset_t signals;
  if (!FAULT) sigemptyset(&signals);
  sigaddset(&signals, SIGUSR1);  // expect: uninitialized

  int status;
  if (!FAULT) status = 0;
  REQUIRE(waitpid(-1, &status, 0) == -1);
  if (status == 1) use(0);  // expect: uninitialized

  const struct addrinfo hints = {.ai_flags = AI_NUMERICHOST};
  struct addrinfo* list;
  REQUIRE(getaddrinfo("127.0.0.1", NULL, &hints, &list) == 0);
  if (FAULT) freeaddrinfo(list);
  freeaddrinfo(list);  // expect: double-free
}
