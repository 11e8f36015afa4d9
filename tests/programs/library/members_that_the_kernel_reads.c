// flags: -D_GNU_SOURCE
// The members that a call reads must be set, and the others need not be.
#include <poll.h>
#include <signal.h>

#include "../Inputs/twin.h"

int main(void) {
  struct sigaction no_flags, no_mask;
  no_flags.sa_handler = no_mask.sa_handler = SIG_IGN;
  sigemptyset(&no_flags.sa_mask);
  no_mask.sa_flags = 0;
  if (!FAULT) no_flags.sa_flags = sigemptyset(&no_mask.sa_mask);
  sigaction(SIGUSR1, &no_flags, NULL);  // expect: uninitialized
  sigaction(SIGUSR1, &no_mask, NULL);   // expect: uninitialized
  sigaction(SIGUSR1, NULL, &no_mask);

  struct pollfd waited[3];
  waited[0].fd = -1;
  waited[1].fd = waited[2].fd = 1;
  waited[1].events = POLLOUT;
  if (!FAULT) waited[2].events = POLLOUT;
  poll(waited, 3, 0);  // expect: uninitialized

  sigset_t blocked;
  if (!FAULT) sigfillset(&blocked);
  ppoll(NULL, 0, &(struct timespec){0, 0}, &blocked);  // expect: uninitialized
}
