// runs: apart
// status: SIGKILL
// The report comes within a second, whatever the program does after the loss. The kill gives no warning.
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "../Inputs/leaks.h"

static char* cache;

// Arms the kill, and returns whether to wait for it.
static int lose_soon(void) {
  cache = fresh();
  MEND(free(cache));
  if (!FAULT) return 0;
  timer_t timer;
  REQUIRE(timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL},
                       &timer) == 0);
  REQUIRE(timer_settime(timer, 0, &(struct itimerspec){.it_value = {1, 500 * 1000 * 1000}}, NULL) == 0);
  return 1;
}

static void spin(void) {
  for (;;) use(0);
}

int main(void) {
  int ends[2];
  char byte;
  REQUIRE(pipe(ends) == 0);
  if (CHOSEN && lose_soon()) cache = NULL, pause();                  // expect: leak
  if (CHOSEN && lose_soon()) cache = NULL, read(ends[0], &byte, 1);  // expect: leak
  if (CHOSEN && lose_soon()) cache = NULL, spin();                   // expect: leak

  // This loss comes straight after a scan.
  if (CHOSEN && lose_soon()) SCAN(), cache = NULL, poll(NULL, 0, -1);  // expect: leak
}
