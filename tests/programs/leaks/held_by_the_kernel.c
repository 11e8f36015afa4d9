// The only pointer is in an epoll set, a pipe, a socket, a queued signal or the alternate signal stack's setting.
#include <signal.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "../Inputs/leaks.h"

struct job {
  long id;
  char* text;
};

static int poller, pipe_ends[2], sockets[2];

static NOINLINE void hand_over(void) {
  struct job* connection = malloc(sizeof *connection);
  *connection = (struct job){1, fresh()};
  struct epoll_event event = {.events = EPOLLIN, .data.ptr = connection};
  REQUIRE(epoll_ctl(poller, EPOLL_CTL_ADD, eventfd(1, 0), &event) == 0);

  char* block = fresh();
  REQUIRE(write(pipe_ends[1], &block, sizeof block) == sizeof block);

  struct job job = {2, fresh()};
  REQUIRE(send(sockets[0], &job, sizeof job, 0) == sizeof job);

  REQUIRE(sigqueue(getpid(), SIGUSR1, (union sigval){.sival_ptr = fresh()}) == 0);
  REQUIRE(sigaltstack(&(stack_t){.ss_sp = malloc(1 << 17), .ss_size = 1 << 17}, NULL) == 0);
}

int main(void) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGUSR1);
  sigprocmask(SIG_BLOCK, &signals, NULL);
  poller = epoll_create1(0);
  REQUIRE(pipe(pipe_ends) == 0 && socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) == 0);
  hand_over();
  SCAN();
  idle();

  struct epoll_event event;
  REQUIRE(epoll_wait(poller, &event, 1, 1000) == 1);
  finish(((struct job*)event.data.ptr)->text);
  free(event.data.ptr);

  char* block;
  REQUIRE(read(pipe_ends[0], &block, sizeof block) == sizeof block);
  finish(block);

  struct job job;
  REQUIRE(recv(sockets[1], &job, sizeof job, 0) == sizeof job);
  finish(job.text);

  siginfo_t signal;
  REQUIRE(sigwaitinfo(&signals, &signal) == SIGUSR1);
  finish(signal.si_value.sival_ptr);

  stack_t stack;
  REQUIRE(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, &stack) == 0);
  free(stack.ss_sp);
}
